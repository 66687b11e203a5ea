#include "apps/viewer/window_system.hpp"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include "apps/viewer/posix/present_wayland.hpp"
#include "apps/viewer/present_glx.hpp"
#include "apps/viewer/present_nvidia.hpp"
#include "base/text.hpp"
#include "os/system.hpp"

namespace stereoscope {

void window_system::choose() {
#if GLFW_VERSION_MAJOR * 100 + GLFW_VERSION_MINOR >= 304
  // GLFW would try Wayland all the same, whose library then prints an error of its own.
  if (environment_variable("WAYLAND_DISPLAY").empty() &&
      environment_variable("XDG_RUNTIME_DIR").empty())
    glfwInitHint(GLFW_PLATFORM, GLFW_PLATFORM_X11);
#endif
}

std::string_view window_system::name() {
#if GLFW_VERSION_MAJOR * 100 + GLFW_VERSION_MINOR >= 304
  return glfwGetPlatform() == GLFW_PLATFORM_WAYLAND ? "Wayland" : "X11";
#else
  return contains(glfwGetVersionString(), "Wayland") ? "Wayland" : "X11";
#endif
}

void window_system::wait_events(Duration timeout) {
  glfwWaitEventsTimeout(std::chrono::duration<double>(timeout).count());
}

std::unique_ptr<PresentClock> open_present_clock(const Window& window) {
  for (const auto open : {open_wayland_clock, open_glx_clock, open_nvidia_clock}) {
    if (std::unique_ptr<PresentClock> clock = open(window)) return clock;
  }
  return nullptr;
}

}  // namespace stereoscope
