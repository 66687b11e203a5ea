#pragma once

#include <optional>

#include "compute/device_info.hpp"

// Includes no CUDA header, and exists in builds without CUDA.
namespace stereoscope::cuda {

/// What the driver says. This is quick, and starts nothing on the GPU.
DeviceStatus device_status();
/// The same, once a real kernel has run. With a context, that is on the display's GPU if it can be.
DeviceStatus tried_device(bool has_gl_context);

/// Whether kernels read pinned frames where they lie: on an integrated GPU, whose memory is the
/// host's, or as STEREOSCOPE_READ_IN_PLACE says.
bool reads_frames_in_place();

/// Each thread has a device of its own. These carry one over to another thread, and never fail.
std::optional<int> current_device();
void use_device(std::optional<int> device);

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
