#pragma once

#include <functional>
#include <utility>

#include "apps/viewer/present_refresh.hpp"

namespace stereoscope {

/// Presentation times from GLX_NV_delay_before_swap, which can tell when the next refresh is. Where
/// the driver does not answer, as with vsync off or a variable refresh rate, they are the fence's.
class NvidiaClock final : public RefreshClock {
 public:
  struct Driver {
    /// Sleeps until this long before the next refresh. False, at once, if it is later than that.
    std::function<bool(Duration lead)> delay;
    std::function<Duration()> period;
    std::function<TimePoint()> now = Clock::now;
  };

  explicit NvidiaClock(Driver driver)
      : RefreshClock("GLX_NV_delay_before_swap"), driver_(std::move(driver)) {}

 private:
  [[nodiscard]] TimePoint now() const override { return driver_.now(); }
  std::optional<Refreshes> refreshes_around(TimePoint now, std::uint64_t swap) override;
  std::optional<TimePoint> next_refresh();

  Driver driver_;
  Duration period_{};
  std::optional<TimePoint> last_refresh_;
  std::uint64_t ask_from_ = 0;  ///< The first swap to ask the driver about again.
};

/// As `open_present_clock`.
std::unique_ptr<PresentClock> open_nvidia_clock(const Window& window);

}  // namespace stereoscope
