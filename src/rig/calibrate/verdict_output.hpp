#pragma once

#include <opencv2/core/mat.hpp>
#include <string>

#include "rig/calibrate/calibrate.hpp"

namespace stereoscope {

/// Lines for people: the figures and the views that were dropped. Findings and next steps are
/// left to the caller.
std::string figures_text(const FitResult& result);

/// RGBA: each eye's coverage, with its residuals magnified. The result must have `eyes`.
cv::Mat4b draw_verdict(const FitResult& result);

}  // namespace stereoscope
