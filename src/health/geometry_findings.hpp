#pragma once

#include "health/finding.hpp"
#include "health/row_fit.hpp"

namespace stereoscope::health {

/// The one fault that best explains the matches: one camera seen twice, swapped eyes, or rows that
/// do not line up.
std::optional<Finding> judge_geometry(const RowFit& fit, const StereoView& view);

Finding same_camera(std::string evidence);

}  // namespace stereoscope::health
