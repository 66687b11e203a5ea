#include "apps/viewer/window_system.hpp"

#include "apps/viewer/present_dwm.hpp"
#include "apps/viewer/window.hpp"
#include "os/windows/win32.hpp"

// After windows.h.
#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <dwmapi.h>

namespace stereoscope {

// There is only one.
void window_system::choose() {}

std::string_view window_system::name() { return "Windows"; }

void window_system::wait_events(Duration timeout) {
  // GLFW's own wait counts whole milliseconds, so it would spin through a shorter one.
  HANDLE timer = win32::start_timer(timeout);
  MsgWaitForMultipleObjectsEx(1, &timer, INFINITE, QS_ALLINPUT, MWMO_INPUTAVAILABLE);
  glfwPollEvents();
}

std::unique_ptr<PresentClock> open_present_clock(const Window& window) {
  if (glfwExtensionSupported("WGL_EXT_swap_control") == GLFW_FALSE) return nullptr;
  const auto interval =
      reinterpret_cast<int(WINAPI*)()>(glfwGetProcAddress("wglGetSwapIntervalEXT"));
  const auto read = []() -> std::optional<DwmClock::Timing> {
    DWM_TIMING_INFO timing{sizeof timing};
    // Since Windows 8.1 this takes no window. Wine makes up its times, and counts no refreshes.
    if (FAILED(DwmGetCompositionTimingInfo(nullptr, &timing)) || timing.qpcRefreshPeriod == 0 ||
        timing.cRefresh == 0)
      return std::nullopt;
    return DwmClock::Timing{
        win32::from_performance_counter(static_cast<std::int64_t>(timing.qpcVBlank)),
        win32::length_of_ticks(static_cast<std::int64_t>(timing.qpcRefreshPeriod))};
  };
  if (interval == nullptr || !read()) return nullptr;
  return std::make_unique<DwmClock>(DwmClock::System{
      read, [interval] { return interval() != 0; }, [&window] { return window.nominal_period(); }});
}

}  // namespace stereoscope
