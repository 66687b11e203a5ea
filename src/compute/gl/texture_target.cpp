#include "compute/gl/texture_target.hpp"

#include "compute/gl/context.hpp"

namespace stereoscope {
namespace {

class UploadTarget final : public TextureTarget {
 public:
  explicit UploadTarget(std::unique_ptr<HostTarget> host)
      : TextureTarget(host->setup()), host_(std::move(host)) {}

  void acquire() override {
    // OpenGL may still be reading the last pair from the memory that this one is written to.
    if (uploaded_ && !setup().gl_queue->time_of(*uploaded_)) setup().gl_queue->finish();
  }

  Surface surface(std::size_t eye) override { return host_->surface(eye); }

  void publish() override {
    host_->publish();
    for (std::size_t eye = 0; eye < eyes(); ++eye) {
      host_->await(eye);
      uploaded_ = setup().spans.measure(Stage::copy, Lane::display, *setup().gl_queue,
                                        [&] { texture(eye).upload(host_->memory(eye)); });
    }
  }

 private:
  std::unique_ptr<HostTarget> host_;
  std::optional<WorkQueue::Mark> uploaded_;
};

}  // namespace

TextureTarget::TextureTarget(const TargetSetup& setup)
    : TextureTarget(setup, std::vector<gl::Texture>(setup.formats.begin(), setup.formats.end())) {}

TextureTarget::TextureTarget(const TargetSetup& setup, std::vector<gl::Texture> textures)
    : Target(setup), textures_(make_storage<std::vector<gl::Texture>>(std::move(textures))) {
  for (std::size_t eye = 0; eye < eyes(); ++eye) pair_output().eyes.at(eye) = texture(eye).view();
}

FramePool::Allocator upload_allocator() {
  return gl::context_info().compute ? gl::make_mapped_frame_memory : make_heap_memory;
}

std::unique_ptr<Target> make_upload_target(std::unique_ptr<HostTarget> host) {
  return std::make_unique<UploadTarget>(std::move(host));
}

}  // namespace stereoscope
