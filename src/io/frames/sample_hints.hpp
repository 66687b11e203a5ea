#pragma once

#include "image/raw_format.hpp"

// What a frame's samples suggest about its format. Good for hints, and never for a silent choice.
namespace stereoscope {

/// For three channels, this looks at green.
bool looks_like_mosaic(const RawView& frame);
/// Whether an 8-bit frame's bytes alternate between noisy and smooth, as the halves of words do.
bool looks_like_words(const RawView& frame);
int largest_sample(const RawView& frame);
bool has_equal_channels(const RawView& colour_frame);

}  // namespace stereoscope
