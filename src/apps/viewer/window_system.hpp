#pragma once

#include <string_view>

#include "base/time.hpp"

// What GLFW leaves to us on each system. Each system's file also has `open_present_clock`.
namespace stereoscope::window_system {

/// Before glfwInit.
void choose();
/// "X11", "Wayland" or "Windows".
std::string_view name();
/// Handles events, first sleeping until one comes or `timeout` passes.
void wait_events(Duration timeout);

}  // namespace stereoscope::window_system
