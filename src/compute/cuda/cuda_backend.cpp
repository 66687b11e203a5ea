#include "compute/backend.hpp"
#include "compute/cuda/cuda_targets.hpp"
#include "compute/cuda/shared_objects.hpp"

namespace stereoscope {
namespace {

class CudaBackend final : public Backend {
 public:
  WorkQueue& queue(std::size_t eye) override { return streams_.eyes.at(eye); }
  [[nodiscard]] FramePool::Allocator allocator() const override {
    return cuda::make_pinned_frame_memory;
  }

  std::unique_ptr<Engine> make_engine([[maybe_unused]] EngineKind kind, const EngineSetup& setup,
                                      std::size_t eye) override {
#ifdef STEREOSCOPE_WITH_OPENCV_CUDA
    if (kind == EngineKind::opencv) return make_opencv_engine(setup, streams_.eyes.at(eye));
#endif
    return make_cuda_engine(setup, streams_.eyes.at(eye));
  }

  std::unique_ptr<Target> make_target(const Mode& mode, Destination destination,
                                      const TargetSetup& setup) override {
    if (destination == Destination::host)
      return make_download_target(setup, streams_, make_heap_memory);
    if (destination == Destination::device) return make_device_target(setup, streams_);
    switch (mode.interop) {
      case Interop::copy: return make_copy_target(setup, streams_);
      case Interop::pbo: return make_pbo_target(setup, streams_);
      case Interop::host:
        return make_upload_target(make_download_target(setup, streams_, upload_allocator()));
      case Interop::surface: break;
    }
    // OpenCV can write only rows.
    return mode.engine == EngineKind::cuda ? make_surface_target(setup, streams_)
                                           : make_staged_surface_target(setup, streams_);
  }

  std::unique_ptr<HistogramQueue> make_histograms(
      std::size_t eye, const std::optional<RawFormat>& uploaded) override {
    return make_cuda_histogram_queue(streams_.eyes.at(eye), uploaded);
  }

 private:
  PairStreams streams_;
};

}  // namespace

std::unique_ptr<Backend> make_cuda_backend(bool beside_gl) {
  if (beside_gl) prefer_gpu_of_gl_context();
  return std::make_unique<CudaBackend>();
}

}  // namespace stereoscope
