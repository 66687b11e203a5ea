#pragma once

#include <optional>

#include "compute/device_info.hpp"

// Includes no CUDA header, and exists in builds without CUDA.
namespace stereoscope::cuda {

DeviceStatus device_status();

/// By all programs together; nothing without a device.
std::optional<std::size_t> device_bytes_in_use();

struct PcieLink {
  int lanes = 0;
  int most_lanes = 0;  ///< That the card has.
  double upload_gb_per_s = 0;
};

/// Of the current device, under load. Nothing if it has none, or the system does not say.
std::optional<PcieLink> pcie_link();

}  // namespace stereoscope::cuda
