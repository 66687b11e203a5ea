#pragma once

#include <array>
#include <optional>

#include "calib/calibration.hpp"
#include "capture/source_info.hpp"
#include "core/frame.hpp"
#include "core/orientation.hpp"

namespace stereoscope::health {

/// What is known of a rig before its pairs come.
struct RigSetup {
  SourceInfo source;
  std::array<Orientation, max_eyes> orientation;
  std::optional<Calibration> calibration;
};

}  // namespace stereoscope::health
