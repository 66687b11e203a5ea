#pragma once

#include <optional>
#include <string>

// Includes no CUDA header, and exists in builds without CUDA.
namespace stereoscope::cuda {

struct DeviceStatus {
  std::string name;     ///< Of the current device, if there is one.
  std::string problem;  ///< Why there is none, with the remedy.
};

DeviceStatus device_status();

/// By all programs together; nothing without a device.
std::optional<std::size_t> device_bytes_in_use();

}  // namespace stereoscope::cuda
