#pragma once

#include <optional>
#include <string>

// Includes no CUDA header, and exists in builds without CUDA.
namespace stereoscope::cuda {

struct DeviceStatus {
  std::string name;     ///< Of the current device, if there is one.
  std::string problem;  ///< Why there is none, with the remedy.
  std::string cause;    ///< The same without the remedy.

  static DeviceStatus missing(const std::string& why, const std::string& remedy) {
    return {{}, why + ". " + remedy, why};
  }
};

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
