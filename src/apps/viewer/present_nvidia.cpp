#include "apps/viewer/present_nvidia.hpp"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include <cmath>
#include <utility>

#include "apps/viewer/present_glx.hpp"
#include "apps/viewer/window.hpp"

namespace stereoscope {
namespace {

/// The longest that a question to the driver should sleep.
constexpr std::chrono::microseconds lead_step(500);
constexpr std::uint64_t swaps_after_no_answer = 120;

/// The period is rounded to whole hertz, so the slack grows with the span.
bool is_whole_periods(Duration span, Duration period) {
  const double milliseconds = to_milliseconds(span);
  return std::abs(std::remainder(milliseconds, to_milliseconds(period))) < 0.5 + milliseconds / 100;
}

}  // namespace

std::optional<TimePoint> NvidiaClock::next_refresh() {
  const TimePoint start = driver_.now();
  for (Duration lead = period_ - lead_step; lead > Duration::zero(); lead -= lead_step) {
    if (!driver_.delay(lead)) continue;
    // After a long sleep, the driver follows a slower display than the window is on.
    const TimePoint woken = driver_.now();
    return woken - start < 4 * lead_step ? std::optional(woken + lead) : std::nullopt;
  }
  return std::nullopt;
}

std::optional<RefreshClock::Refreshes> NvidiaClock::refreshes_around(TimePoint /*now*/,
                                                                     std::uint64_t swap) {
  if (swap < ask_from_) return std::nullopt;
  // Finding the period takes a trip to the X server.
  if (!last_refresh_) period_ = driver_.period();
  const std::optional<TimePoint> next = next_refresh();
  const std::optional<TimePoint> last = std::exchange(last_refresh_, next);
  if (next && last && is_whole_periods(*next - *last, period_))
    return Refreshes{*next - period_, *next};
  if (!next || last) {
    last_refresh_.reset();
    ask_from_ = swap + swaps_after_no_answer;
  }
  return std::nullopt;
}

std::unique_ptr<PresentClock> open_nvidia_clock(const Window& window) {
  if (window.system_name() != "X11" ||
      glfwExtensionSupported("GLX_NV_delay_before_swap") == GLFW_FALSE)
    return nullptr;
  const auto delay = reinterpret_cast<int (*)(void*, GlxWindow::Drawable, float)>(
      glfwGetProcAddress("glXDelayBeforeSwapNV"));
  const std::optional<GlxWindow> own = GlxWindow::current();
  if (delay == nullptr || !own) return nullptr;
  return std::make_unique<NvidiaClock>(NvidiaClock::Driver{
      [=](Duration lead) {
        return delay(own->display, own->drawable, std::chrono::duration<float>(lead).count()) != 0;
      },
      [&window] { return window.nominal_period(); }});
}

}  // namespace stereoscope
