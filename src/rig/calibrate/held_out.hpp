#pragma once

#include "rig/calibrate/bundle_geometry.hpp"

// How good a fit is, from the fits that each leave one view out.
namespace stereoscope::fit {

/// Rows count within 60 degrees of the rectified axis, as far as a flat view is of use.
inline constexpr double least_rectified_cosine = 0.5;

/// An adjusted bundle.
struct Trial {
  Bundle bundle;
  Firmness firmness;
};

/// Judges each view by the fit that did not have it.
ModelScore score_of(const Trial& trial, const FitRequest& request);

/// Of anything that follows from the rig. The margin is the larger of what noise alone would give
/// and the jackknife's, which also sees errors that a whole view has in common.
Estimate estimate(const Trial& trial, const std::function<double(const FittedRig&)>& quantity);

/// At a few distances that suit the baseline, in the middle half of the left frame.
std::vector<DepthError> depth_errors(const Trial& trial, const FitRequest& request);

}  // namespace stereoscope::fit
