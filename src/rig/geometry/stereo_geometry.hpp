#pragma once

#include <stereoscope/geometry.hpp>
#include <vector>

#include "rig/geometry/calibration.hpp"

namespace stereoscope {

/// For the pictures that the calibration's tables make, so it must still hold them.
StereoGeometry geometry_of(const Calibration& calibration);

/// `pictures` has one size an eye.
StereoGeometry unrectified_geometry(const std::vector<Size>& pictures);

}  // namespace stereoscope
