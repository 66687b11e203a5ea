#include "apps/viewer/present_glx.hpp"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include "apps/viewer/window.hpp"

namespace stereoscope {

std::optional<GlxWindow> GlxWindow::current() {
  const auto get_display =
      reinterpret_cast<void* (*)()>(glfwGetProcAddress("glXGetCurrentDisplay"));
  const auto get_drawable =
      reinterpret_cast<Drawable (*)()>(glfwGetProcAddress("glXGetCurrentDrawable"));
  if (get_display == nullptr || get_drawable == nullptr) return std::nullopt;
  return GlxWindow{get_display(), get_drawable()};
}

GlxClock::GlxClock(WaitForSwaps wait, ReadCounters read)
    : wait_(std::move(wait)), read_(std::move(read)), swaps_(wait_(0).value_or(Counters{}).swaps) {}

void GlxClock::before_swap(std::uint64_t number) {
  if (awaited_.size() == most_awaited_swaps) awaited_.pop_front();
  awaited_.push_back({number, ++swaps_, Clock::now()});
}

std::optional<PresentReport> GlxClock::next_report() {
  if (awaited_.empty()) return std::nullopt;
  const Awaited oldest = awaited_.front();
  if (read_().value_or(Counters{}).swaps < oldest.count) return std::nullopt;
  awaited_.pop_front();
  const std::optional<Counters> last = wait_(oldest.count);
  // Only the last swap's time is kept.
  if (!last || last->swaps != oldest.count) return PresentReport{oldest.number};
  // A refresh's time is that of its first line, which may lie a little ahead. A swap that tears has
  // the time of the refresh before it. Anything else is on another clock, as a remote server's is.
  constexpr std::chrono::milliseconds slack(50);
  const TimePoint time{std::chrono::microseconds(last->microseconds)};
  if (time < oldest.swapped - slack || time > Clock::now() + slack)
    return PresentReport{oldest.number};
  return PresentReport{oldest.number, std::max(time, oldest.swapped)};
}

std::unique_ptr<PresentClock> open_glx_clock(const Window& window) {
  if (window.system_name() != "X11" || glfwExtensionSupported("GLX_OML_sync_control") == GLFW_FALSE)
    return nullptr;
  using Count = std::int64_t;
  using Drawable = GlxWindow::Drawable;
  const auto wait = reinterpret_cast<int (*)(void*, Drawable, Count, Count*, Count*, Count*)>(
      glfwGetProcAddress("glXWaitForSbcOML"));
  const auto read = reinterpret_cast<int (*)(void*, Drawable, Count*, Count*, Count*)>(
      glfwGetProcAddress("glXGetSyncValuesOML"));
  const std::optional<GlxWindow> own = GlxWindow::current();
  if (!own || wait == nullptr || read == nullptr) return nullptr;
  const auto ask = [own](auto function, auto... target) {
    GlxClock::Counters counters;
    Count refreshes = 0;
    const int answered = function(own->display, own->drawable, target..., &counters.microseconds,
                                  &refreshes, &counters.swaps);
    return answered != 0 ? std::optional(counters) : std::nullopt;
  };
  return std::make_unique<GlxClock>([ask, wait](Count count) { return ask(wait, count); },
                                    [ask, read] { return ask(read); });
}

}  // namespace stereoscope
