#pragma once

#include "rig/health/finding.hpp"
#include "rig/health/row_fit.hpp"

namespace stereoscope::health {

/// Of one camera seen twice, swapped eyes, and rows that do not line up for any other reason.
Findings judge_geometry(const RowFit& fit, const StereoView& view);

/// Notes on what the fit's one figure does not cover.
std::vector<std::string> coverage_notes(const RowFit& fit, const StereoView& view);

Finding same_camera(std::string evidence);

}  // namespace stereoscope::health
