#include "apps/bench/baselines.hpp"
#include "compute/cuda/copies.hpp"

namespace stereoscope::bench {

std::function<void(const FramePair&)> make_bare_upload(const Workload& workload) {
  const std::size_t bytes = workload.pair_bytes();
  auto stream = std::make_shared<cuda::StreamHandle>(cuda::make_stream());
  auto memory = std::make_shared<cuda::DeviceMemory>(cuda::allocate_device(bytes));
  return [bytes, stream, memory](const FramePair& pair) {
    cuda::upload(memory->get(), pair.eyes[0].buffer.data(), bytes, stream->get(), "upload a pair");
    cuda::check(cuda::driver().cuStreamSynchronize(stream->get()), "upload a pair");
  };
}

}  // namespace stereoscope::bench
