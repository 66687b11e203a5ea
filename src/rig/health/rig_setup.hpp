#pragma once

#include <array>
#include <optional>

#include "image/frame.hpp"
#include "image/orientation.hpp"
#include "rig/geometry/calibration.hpp"
#include "source/source_info.hpp"

namespace stereoscope::health {

/// What is known of a rig before its pairs come.
struct RigSetup {
  SourceInfo source;
  std::array<Orientation, max_eyes> orientation;
  std::optional<Calibration> calibration;
};

}  // namespace stereoscope::health
