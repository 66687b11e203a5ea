#include "base/error.hpp"
#include "base/optional_parts.hpp"
#include "compute/cuda/client_work.hpp"
#include "compute/cuda/cuda_texture_feed.hpp"
#include "compute/cuda/device.hpp"

namespace stereoscope::cuda {

DeviceStatus device_status() {
  return {.problem = why_missing(OptionalPart::cuda), .cause = "this build has no CUDA"};
}

DeviceStatus tried_device(bool /*has_gl_context*/) { return device_status(); }

bool reads_frames_in_place() { return false; }

std::optional<int> current_device() { return std::nullopt; }

void use_device(std::optional<int> /*device*/) {}

std::optional<std::size_t> device_bytes_in_use() { return std::nullopt; }

std::optional<PcieLink> pcie_link() { return std::nullopt; }

std::shared_ptr<ClientWork> make_client_work(std::optional<int> /*device*/) {
  throw Error({ErrorKind::device}, "{}.", why_missing(OptionalPart::cuda));
}

}  // namespace stereoscope::cuda

std::unique_ptr<stereoscope::TextureFeed> stereoscope::make_cuda_texture_feed(
    ImageFormat /*format*/, std::size_t /*count*/, bool /*share*/) {
  return nullptr;
}
