#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "image/colour.hpp"

// Quick measurements of a raw frame, from a few thousand of its samples.
namespace stereoscope {

/// Red, green and blue between a grade's black and white, before any gain.
using Light = std::array<double, 3>;

/// A grid of at most 40x40 spots in an area, which may reach beyond the frame.
std::vector<Light> sample_light(const RawView& frame, const Grade& levels, Rectangle area);

/// The gains that make the spots' mean grey, leaving out those that are clipped or nearly black.
std::optional<WhiteBalance> balance_of_grey(std::span<const Light> spots);

/// The same, and again without the spots that are then strongly coloured.
std::optional<WhiteBalance> balance_of_scene(std::span<const Light> spots);

/// The root mean square of green's Laplacian, in percent of its mean. Exposure does not change it.
double sharpness(const RawView& frame, const Grade& levels, Rectangle area);

}  // namespace stereoscope
