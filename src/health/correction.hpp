#pragma once

#include <array>

#include "health/row_fit.hpp"

namespace stereoscope::health {

struct Correction {
  std::array<cv::Matx33d, max_eyes> turns;  ///< Of each eye's rectified rays.
  cv::Vec3d relative_deg;  ///< The right eye's turn from the left's, about x, y and z.
  double error_px = 0;     ///< What the turns leave.
};

/// The small turns that best line up the matches. Throws if no small turn helps.
Correction find_correction(const RowFit& fit, const Geometry& geometry);

}  // namespace stereoscope::health
