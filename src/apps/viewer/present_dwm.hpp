#pragma once

#include <functional>
#include <utility>

#include "apps/viewer/present_refresh.hpp"

namespace stereoscope {

/// Presentation times from Windows' compositor.
/// A frame's time is the refresh at which the compositor can take it; a window that is not flipped
/// to the screen directly shows one refresh later. With vsync off, or on a monitor with another
/// rate than the one that the compositor follows, the times are the fence's.
class DwmClock final : public RefreshClock {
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

  explicit DwmClock(System system)
      : RefreshClock("DwmGetCompositionTimingInfo"), system_(std::move(system)) {}

 private:
  [[nodiscard]] TimePoint now() const override { return system_.now(); }
  std::optional<Refreshes> refreshes_around(TimePoint now, std::uint64_t swap) override;

  System system_;
};

}  // namespace stereoscope
