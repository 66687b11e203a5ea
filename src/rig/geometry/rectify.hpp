#pragma once

#include "image/remap_table.hpp"
#include "rig/geometry/rig.hpp"

namespace stereoscope {

/// Finds each camera's rectification from the lenses, the sizes and `left_to_right`, which a pair
/// must have. `alpha` runs from 0 (only valid pixels) to 1 (all that the lens sees).
std::vector<Rectification> compute_rectification(const StereoRig& rig,
                                                 const std::vector<Size>& sizes, double alpha);

/// Rays beyond the reach of the lens model get (-1, -1), which is black.
RemapTable make_table(const Lens& lens, const Rectification& rectification, Size output);

}  // namespace stereoscope
