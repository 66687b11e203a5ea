#include "compute/cuda/copies.hpp"
#include "compute/cuda/cuda_backend.hpp"
#include "compute/cuda/cuda_targets.hpp"
#include "compute/cuda/reprojection_kernel.hpp"
#include "compute/depth/matcher.hpp"

namespace stereoscope {
namespace {

struct DepthStorage final : Immovable {
  DepthStorage(std::size_t bytes, std::shared_ptr<PairStreams> shared)
      : streams(std::move(shared)), memory(cuda::allocate_device(bytes)) {}
  // The client's work may still read it. Not `finish`: this may be another thread.
  ~DepthStorage() override {
    cuda::warn_on_failure(cuda::driver_for_cleanup().cuStreamSynchronize(streams->eyes[0].get()),
                          "finish its work");
  }

  std::shared_ptr<PairStreams> streams;
  cuda::DeviceMemory memory;
};

/// It works on the left eye's stream, as a client of device output does.
class CudaDepthDevice final : public DepthDevice {
 public:
  explicit CudaDepthDevice(std::shared_ptr<PairStreams> streams) : streams_(std::move(streams)) {}

  cuda::Stream& queue() override { return streams_->eyes[0]; }
  [[nodiscard]] bool uses_host_memory() const override { return false; }

  Memory allocate(std::size_t bytes) override {
    const auto storage = std::make_shared<DepthStorage>(bytes, streams_);
    return {storage, storage->memory.get()};
  }

  Memory allocate_on_host(std::size_t bytes) override {
    const std::shared_ptr<FrameMemory> memory = cuda::make_pinned_frame_memory(bytes);
    return {memory, memory->data()};
  }

  std::unique_ptr<Matcher> make_matcher(const MatchSetup& setup) override {
    return make_cuda_matcher(setup, queue());
  }

  void wait_for_eyes() override { queue().wait_for(streams_->eyes[1]); }

  void reproject(const ReprojectionJob& job) override { launch_reprojection(job, queue().get()); }

  void upload(void* to, const void* host, std::size_t bytes) override {
    cuda::upload(to, host, bytes, queue().get(), "upload a picture");
  }

  void download(void* host, const void* from, std::size_t bytes) override {
    cuda::download(host, from, bytes, queue().get(), "download depth");
  }

 private:
  std::shared_ptr<PairStreams> streams_;
};

}  // namespace

std::unique_ptr<DepthDevice> make_cuda_depth_device(std::shared_ptr<PairStreams> streams) {
  return std::make_unique<CudaDepthDevice>(std::move(streams));
}

}  // namespace stereoscope
