#pragma once

#include "apps/viewer/present_clock.hpp"

namespace stereoscope {

/// As `open_present_clock`, from wp_presentation.
std::unique_ptr<PresentClock> open_wayland_clock(const Window& window);

}  // namespace stereoscope
