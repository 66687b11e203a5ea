#pragma once

#include <optional>
#include <string>

#include "compute/cuda/device.hpp"
#include "rig/health/finding.hpp"

namespace stereoscope::health {

/// What is empty could not be found out.
struct MachineFacts {
  std::string cuda_device;
  std::string gl_renderer;
  bool gl_in_software = false;
  std::optional<bool> cuda_shares_with_gl;
  std::optional<bool> swaps_follow_refresh;  ///< With vsync on.
  std::optional<cuda::PcieLink> link;
};

Findings judge_machine(const MachineFacts& facts);

}  // namespace stereoscope::health
