#include "compute/cpu/cpu_backend.hpp"

#include "compute/gl/texture_target.hpp"

namespace stereoscope {
namespace {

class CpuBackend final : public Backend {
 public:
  CpuBackend() : Backend(make_heap_memory) {}

  WorkQueue& queue(std::size_t /*eye*/) override { return queue_; }

  std::unique_ptr<Target> make_target(const Mode& /*mode*/, Destination destination,
                                      const TargetSetup& setup) override {
    if (destination == Destination::host) return std::make_unique<HostTarget>(setup);
    return make_upload_target(std::make_unique<HostTarget>(setup, upload_allocator()));
  }

 private:
  HostQueue queue_;
};

}  // namespace

std::unique_ptr<Backend> make_cpu_backend(WorkQueue* /*gl_queue*/) {
  return std::make_unique<CpuBackend>();
}

}  // namespace stereoscope
