#pragma once

#include "rig/calibrate/bundle_geometry.hpp"

// Each model's terms: where they start, what they are likely to be, and how far they hold.
namespace stereoscope::fit {

/// From the lens's centre to the frame's farthest corner, in focal lengths.
double corner_radius(const Lens& lens, Size frame);

/// The same bundle with lenses of another model, not yet adjusted. Nothing if that model cannot see
/// as wide as the corners lie.
std::optional<Bundle> with_model(const Bundle& bundle, FitModel model, const FitRequest& request);

/// Weak priors, which keep a lens tame where no corner lies and the board near its drawing.
void set_priors(Bundle& bundle, const FitRequest& request);

/// Adds that the two lenses are of one design, so that each vouches for the other where it has no
/// corners.
void add_twin_priors(Bundle& bundle, const FitRequest& request);

/// The share of the way to the frame's farthest corner, before the model folds back. 1 also if it
/// holds as wide as any rectified view.
double reach_of(const Lens& lens, Size frame);

/// The largest angle from an eye's axis at which it saw a corner.
double widest_corner(const Bundle& bundle, std::size_t eye);

}  // namespace stereoscope::fit
