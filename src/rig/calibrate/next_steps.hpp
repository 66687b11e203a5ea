#pragma once

#include "rig/calibrate/bundle_geometry.hpp"

namespace stereoscope::fit {

/// Limits in pixels are for frames of up to 2000 across the diagonal, and grow with larger ones.
double pixel_scale(const FitRequest& request);

/// Between the two views whose boards face most differently.
double widest_tilt_deg(const Bundle& bundle);

/// Sets each eye's coverage, the next steps, and whether a fit that has no finding is rough.
void advise(const FitRequest& request, const Bundle& bundle, FitResult& result);

}  // namespace stereoscope::fit
