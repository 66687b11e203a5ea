#pragma once

#include <vector>

#include "rig/health/eye_view.hpp"

namespace stereoscope::health {

/// Fewer than this tell nothing.
inline constexpr std::size_t least_matches = 12;

/// One point of the scene, in each eye's view.
struct Match {
  cv::Point2f left;
  cv::Point2f right;

  [[nodiscard]] cv::Point2f shift() const { return right - left; }
};
using Matches = std::vector<Match>;

/// Features that look like one place in the other eye and like no other, and that shift as their
/// neighbours do. It assumes nothing of rows, and is good to about a pixel of a reduced pair.
Matches match_features(const Pictures& pictures);

/// Those that can be placed to a small part of a pixel, so placed.
Matches refine(const Pictures& pictures, const Matches& rough);

}  // namespace stereoscope::health
