#pragma once

#include <cmath>
#include <stereoscope/geometry.hpp>

namespace stereoscope {

/// How a rig's disparities run. Without a Q, they are taken to be a usual side-by-side rig's.
struct DisparityAxis {
  bool vertical = false;
  int direction = 1;       ///< 1 if nearer points have larger disparities, or -1.
  double at_infinity = 0;  ///< Not 0 where the principal points differ.

  DisparityAxis() = default;
  explicit DisparityAxis(const StereoGeometry& geometry) {
    if (!geometry.q || !geometry.p2) return;
    vertical = std::abs((*geometry.p2)[7]) > std::abs((*geometry.p2)[3]);
    direction = (*geometry.q)[14] > 0 ? 1 : -1;
    at_infinity = -(*geometry.q)[15] / (*geometry.q)[14];
  }

  /// Depth is inversely proportional to this. It is negative beyond infinity.
  [[nodiscard]] double parallax(double disparity) const {
    return direction * (disparity - at_infinity);
  }
};

}  // namespace stereoscope
