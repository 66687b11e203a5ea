#pragma once

#include <array>
#include <string>

#include "rig/health/row_fit.hpp"

namespace stereoscope::health {

struct Correction {
  std::array<cv::Matx33d, max_eyes> turns;  ///< Of each eye's rectified rays.
  cv::Vec3d relative_deg;  ///< The right eye's turn from the left's, about x, y and z.
  double error_px = 0;     ///< What the turns leave.
  /// The part of that which is not noise: a tenth of the points lie where rows differ by as much.
  double pattern_px = 0;
  /// Why a knock does not explain the error, as clauses; empty if it does.
  std::string doubt;
};

/// The turns that best line up the matches, whether or not they help. The view needs a geometry.
Correction best_turns(const RowFit& fit, const StereoView& view);

/// The same, to be applied. Throws if they are too large, or do not help.
Correction find_correction(const RowFit& fit, const StereoView& view);

inline constexpr std::string_view other_calibration_advice =
    "Check that the calibration and its --lens-model are for these cameras and this focus, or "
    "calibrate again.";

}  // namespace stereoscope::health
