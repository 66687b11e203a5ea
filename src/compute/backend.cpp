#include "compute/backend.hpp"

namespace stereoscope {
namespace {

class CpuBackend final : public Backend {
 public:
  WorkQueue& queue(std::size_t /*eye*/) override { return queue_; }
  [[nodiscard]] FramePool::Allocator allocator() const override { return make_heap_memory; }

  std::unique_ptr<Engine> make_engine(EngineKind /*kind*/, const EngineSetup& setup,
                                      std::size_t /*eye*/) override {
    return make_cpu_engine(setup);
  }

  std::unique_ptr<Target> make_target(const Mode& /*mode*/, Destination destination,
                                      const TargetSetup& setup) override {
    if (destination == Destination::host)
      return std::make_unique<HostTarget>(setup, make_heap_memory);
    return make_upload_target(std::make_unique<HostTarget>(setup, upload_allocator()));
  }

 private:
  HostQueue queue_;
};

class GlBackend final : public Backend {
 public:
  explicit GlBackend(WorkQueue& queue) : queue_(queue) {}

  WorkQueue& queue(std::size_t /*eye*/) override { return queue_; }
  [[nodiscard]] FramePool::Allocator allocator() const override {
    return gl::make_mapped_frame_memory;
  }

  std::unique_ptr<Engine> make_engine(EngineKind /*kind*/, const EngineSetup& setup,
                                      std::size_t /*eye*/) override {
    return make_gl_engine(setup);
  }

  std::unique_ptr<Target> make_target(const Mode& /*mode*/, Destination /*destination*/,
                                      const TargetSetup& setup) override {
    return make_gl_image_target(setup);
  }

 private:
  WorkQueue& queue_;
};

}  // namespace

std::unique_ptr<Backend> make_backend(EngineKind engine, WorkQueue* gl_queue) {
#ifdef STEREOSCOPE_WITH_CUDA
  if (uses_cuda(engine)) return make_cuda_backend(gl_queue != nullptr);
#endif
  if (engine == EngineKind::gl) return std::make_unique<GlBackend>(*gl_queue);
  return std::make_unique<CpuBackend>();
}

}  // namespace stereoscope
