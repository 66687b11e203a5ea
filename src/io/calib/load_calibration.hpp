#pragma once

#include "rig/geometry/calibration.hpp"

// From calibration files to remap tables.
namespace stereoscope {

/// `frames` has each eye's upright size. If it is empty, the files say how many and how large.
Calibration load_calibration(const CalibrationOptions& options, const std::vector<Size>& frames,
                             const SourceCalibration& own = {});

}  // namespace stereoscope
