#pragma once

#include <functional>
#include <utility>

#include "apps/viewer/present_clock.hpp"

namespace stereoscope {

/// Presentation times from Windows' compositor, which tells of its refreshes but not of our frames.
/// A frame's time is the refresh at which the compositor can take it; a window that is not flipped
/// to the screen directly shows one refresh later. With vsync off, or on a monitor with another
/// rate than the one that the compositor follows, the times are the fence's.
class DwmClock final : public PresentClock {
 public:
  struct Timing {
    TimePoint refresh;  ///< A recent one, or the next.
    Duration period;
  };
  struct System {
    std::function<std::optional<Timing>()> timing;
    std::function<bool()> vsync;
    std::function<Duration()> monitor_period;  ///< Rounded to whole hertz.
    std::function<TimePoint()> now = Clock::now;
  };

  explicit DwmClock(System system) : system_(std::move(system)) {}

  [[nodiscard]] std::string_view name() const override {
    return 2 * answers_ > fences_ ? "DwmGetCompositionTimingInfo" : "fence";
  }
  [[nodiscard]] bool needs_fence() const override { return true; }
  void before_swap(std::uint64_t number) override { swap_ = number; }
  void after_fence(TimePoint drawn) override;
  std::optional<PresentReport> next_report() override {
    return std::exchange(report_, std::nullopt);
  }

 private:
  System system_;
  std::uint64_t swap_ = 0;
  std::optional<PresentReport> report_;
  std::uint64_t fences_ = 0;
  std::uint64_t answers_ = 0;
};

}  // namespace stereoscope
