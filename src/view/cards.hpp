#pragma once

#include "capture/frame_source.hpp"
#include "core/surface.hpp"

// Text on translucent cards, to draw over the picture.
namespace stereoscope {

/// The keys and what they do.
Image draw_help_card();

/// To cover a whole eye of this size: stripes, and the warning across its middle.
Image draw_warning_card(const Warning& warning, Size eye);

}  // namespace stereoscope
