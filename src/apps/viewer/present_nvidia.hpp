#pragma once

#include <functional>
#include <utility>

#include "apps/viewer/present_clock.hpp"

namespace stereoscope {

/// Presentation times from GLX_NV_delay_before_swap, which can tell when the next refresh is. Where
/// the driver does not answer, as with vsync off or a variable refresh rate, they are the fence's.
class NvidiaClock final : public PresentClock {
 public:
  struct Driver {
    /// Sleeps until this long before the next refresh. False, at once, if it is later than that.
    std::function<bool(Duration lead)> delay;
    std::function<Duration()> period;
    std::function<TimePoint()> now = Clock::now;
  };

  explicit NvidiaClock(Driver driver) : driver_(std::move(driver)) {}

  [[nodiscard]] std::string_view name() const override {
    return 2 * answers_ > fences_ ? "GLX_NV_delay_before_swap" : "fence";
  }
  [[nodiscard]] bool needs_fence() const override { return true; }
  void before_swap(std::uint64_t number) override { swap_ = number; }
  void after_fence(TimePoint drawn) override;
  std::optional<PresentReport> next_report() override {
    return std::exchange(report_, std::nullopt);
  }

 private:
  std::optional<TimePoint> next_refresh();

  Driver driver_;
  Duration period_{};
  std::uint64_t swap_ = 0;
  std::optional<PresentReport> report_;
  std::optional<TimePoint> last_refresh_;
  std::uint64_t ask_from_ = 0;  ///< The first swap to ask the driver about again.
  std::uint64_t fences_ = 0;
  std::uint64_t answers_ = 0;
};

/// As `open_present_clock`.
std::unique_ptr<PresentClock> open_nvidia_clock(const Window& window);

}  // namespace stereoscope
