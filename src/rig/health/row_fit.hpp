#pragma once

#include <optional>

#include "rig/health/alignment.hpp"
#include "rig/health/matching.hpp"

namespace stereoscope::health {

struct RowFit {
  Alignment alignment;
  Matches matches;  ///< Without the strays.
};

/// Nothing if the matches are too few, or disagree.
std::optional<RowFit> fit_rows(const Matches& matches, const StereoView& view);

/// Of the right point from the left one, across the baseline.
inline double row_difference(const Match& match, bool columns) {
  return columns ? match.shift().x : match.shift().y;
}

/// Left position less right, along the baseline.
inline double disparity(const Match& match, bool columns) {
  return -row_difference(match, !columns);
}

}  // namespace stereoscope::health
