#include "compute/cuda/device.hpp"

namespace stereoscope::cuda {

DeviceStatus device_status() {
  return DeviceStatus::missing("this build has no CUDA",
                               "Install the CUDA Toolkit, put nvcc on PATH and build again");
}

std::optional<std::size_t> device_bytes_in_use() { return std::nullopt; }

std::optional<PcieLink> pcie_link() { return std::nullopt; }

}  // namespace stereoscope::cuda
