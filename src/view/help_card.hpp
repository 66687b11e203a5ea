#pragma once

#include "core/surface.hpp"

namespace stereoscope {

/// The keys and what they do, on a translucent card.
Image draw_help_card();

}  // namespace stereoscope
