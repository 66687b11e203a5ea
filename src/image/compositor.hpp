#pragma once

#include <span>

#include "image/stereo_layout.hpp"
#include "image/surface.hpp"

namespace stereoscope {

/// A layout of 8-bit pictures, pixel for pixel, as the window would draw it. It runs on the CPU,
/// for videos, which need no display. `time` drives a wiggle.
Image compose_layout(std::span<const ImageView> eyes, const Presentation& presentation, Size canvas,
                     Duration time);

}  // namespace stereoscope
