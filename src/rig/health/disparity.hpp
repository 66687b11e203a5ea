#pragma once

#include "rig/health/disparity_preview.hpp"
#include "rig/health/row_fit.hpp"

namespace stereoscope::health {

/// `fit`, if there is one, says which disparities to search.
DisparityPreview make_preview(const Pictures& pictures, const StereoView& view,
                              const std::optional<RowFit>& fit);

}  // namespace stereoscope::health
