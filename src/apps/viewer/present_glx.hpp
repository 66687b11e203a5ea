#pragma once

#include <deque>
#include <functional>

#include "apps/viewer/present_clock.hpp"

namespace stereoscope {

/// What GLX's functions name a window by.
struct GlxWindow {
  using Drawable = unsigned long;  // NOLINT(google-runtime-int): Xlib's XID

  void* display;
  Drawable drawable;

  /// The current context's; nothing if that is not GLX's.
  static std::optional<GlxWindow> current();
};

/// Presentation times from GLX_OML_sync_control, which Mesa has on X11 and NVIDIA lacks.
class GlxClock final : public PresentClock {
 public:
  struct Counters {
    std::int64_t microseconds = 0;  ///< Of the monotonic clock, on Linux.
    std::int64_t swaps = 0;         ///< Completed so far.
  };
  /// Waits until this many swaps are complete, or with 0 all, and gives the time of the last.
  using WaitForSwaps = std::function<std::optional<Counters>(std::int64_t count)>;
  /// Gives the time of the last refresh, without waiting.
  using ReadCounters = std::function<std::optional<Counters>()>;

  GlxClock(WaitForSwaps wait, ReadCounters read);

  [[nodiscard]] std::string_view name() const override { return "GLX_OML_sync_control"; }
  void before_swap(std::uint64_t number) override;
  std::optional<PresentReport> next_report() override;

 private:
  struct Awaited {
    std::uint64_t number;
    std::int64_t count;
    TimePoint swapped;
  };

  WaitForSwaps wait_;
  ReadCounters read_;
  std::int64_t swaps_;
  std::deque<Awaited> awaited_;
};

/// As `open_present_clock`.
std::unique_ptr<PresentClock> open_glx_clock(const Window& window);

}  // namespace stereoscope
