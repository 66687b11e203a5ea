#pragma once

#include <vector>

#include "image/raw_format.hpp"

namespace stereoscope {

/// The same mosaic with red and blue exchanged. No frame tells the two apart.
constexpr Pattern red_blue_twin(Pattern pattern) { return pattern_at(pattern, 1, 1); }

/// The four mosaics and mono, likeliest first, for a frame with one channel. A mosaic is followed
/// by its twin.
std::vector<Pattern> likely_patterns(const RawView& frame);

/// Whether odd and even columns differ, and rows do not. So looks a mosaic at twice its width.
bool has_column_stripes(const RawView& frame);

}  // namespace stereoscope
