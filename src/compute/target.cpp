#include "compute/target.hpp"

#include <algorithm>

namespace stereoscope {

Target::Target(TargetSetup setup) : setup_(std::move(setup)) {
  for (std::size_t eye = 0; eye < eyes(); ++eye) shared_->eyes.at(eye).format = setup_.formats[eye];
}

std::shared_ptr<const PairOutput> Target::lease() {
  for (std::size_t eye = 0; eye < eyes(); ++eye) await(eye);
  // Unlike `use_count`, this count orders another thread's last read before our next write.
  ++shared_->leases;
  return {shared_.get(), [kept = shared_](const PairOutput* /*output*/) { --kept->leases; }};
}

HostTarget::HostTarget(const TargetSetup& setup, FramePool::Allocator allocate) : Target(setup) {
  for (std::size_t eye = 0; eye < eyes(); ++eye) {
    memory_.push_back(allocate(setup.formats[eye].bytes()));
    pair_output().eyes.at(eye).pixels = memory_.back()->data();
  }
}

Surface HostTarget::surface(std::size_t eye) {
  return {SurfaceKind::host_rows, output(eye).format, output(eye).pixels};
}

Image HostTarget::read(std::size_t eye) {
  await(eye);
  Image image(output(eye).format);
  std::copy_n(output(eye).pixels, image.bytes.size(), image.bytes.begin());
  return image;
}

}  // namespace stereoscope
