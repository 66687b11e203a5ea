#include "compute/cuda/cuda_backend.hpp"

#include "compute/cuda/cuda_targets.hpp"
#include "compute/cuda/shared_objects.hpp"

namespace stereoscope {
namespace {

class CudaBackend final : public Backend {
 public:
  CudaBackend() : Backend(cuda::make_pinned_frame_memory) {}

  WorkQueue& queue(std::size_t eye) override { return streams_->eyes.at(eye); }

  std::unique_ptr<Target> make_target(const Mode& mode, Destination destination,
                                      const TargetSetup& setup) override {
    if (destination == Destination::textures && mode.interop == Interop::shared)
      return make_imported_target(mode, setup, *streams_);
    const bool one_map = destination == Destination::textures &&
                         (mode.interop == Interop::surface || mode.interop == Interop::pbo);
    return one_map ? make_one_map_target(mode, setup, *streams_)
                   : make_staged_target(mode, destination, setup, streams_);
  }

  std::unique_ptr<HistogramQueue> make_histograms(
      std::size_t eye, const std::optional<RawFormat>& uploaded) override {
    return make_cuda_histogram_queue(queue(eye), uploaded);
  }

  std::unique_ptr<DepthDevice> make_depth_device() override {
    return make_cuda_depth_device(streams_);
  }

 private:
  /// Shared with leases on device output, whose stream must last as long as they do.
  std::shared_ptr<PairStreams> streams_ = std::make_shared<PairStreams>();
};

}  // namespace

std::unique_ptr<Backend> make_cuda_backend(WorkQueue* gl_queue) {
  if (gl_queue != nullptr) prefer_gpu_of_gl_context();
  return std::make_unique<CudaBackend>();
}

}  // namespace stereoscope
