#include "apps/viewer/present_dwm.hpp"

#include "support/testing.hpp"

namespace stereoscope::test {
namespace {

using namespace std::chrono_literals;

/// A compositor at 50 Hz, whose refreshes are 3 ms past each multiple of 20.
class Dwm : public testing::Test {
 protected:
  PresentReport present(Duration drawn, Duration fence) {
    clock_.before_swap(++swaps_);
    now_ = TimePoint(fence);
    clock_.after_fence(TimePoint(drawn));
    const PresentReport report = clock_.next_report().value();
    EXPECT_EQ(report.swap, swaps_);
    EXPECT_FALSE(clock_.next_report());
    return report;
  }

  std::optional<DwmClock::Timing> timing_{{TimePoint(1003ms), 20ms}};
  bool vsync_ = true;
  double monitor_hertz_ = 50;
  TimePoint now_;
  std::uint64_t swaps_ = 0;
  DwmClock clock_{{[this] { return timing_; }, [this] { return vsync_; },
                   [this] { return period_of(monitor_hertz_); }, [this] { return now_; }}};
};

TEST_F(Dwm, AFrameIsTakenAtTheFirstRefreshAfterItWasDrawn) {
  EXPECT_EQ(present(1010ms, 1011ms).time, TimePoint(1023ms));
  // The swap blocked until that refresh.
  EXPECT_EQ(present(1030ms, 1044ms).time, TimePoint(1043ms));
  // The compositor's last refresh is long past, or is its next one.
  EXPECT_EQ(present(9010ms, 9011ms).time, TimePoint(9023ms));
  EXPECT_EQ(present(990ms, 991ms).time, TimePoint(1003ms));
  EXPECT_EQ(present(1010ms, 1011ms).period, 20ms);
  EXPECT_EQ(clock_.name(), "DwmGetCompositionTimingInfo");
}

TEST_F(Dwm, TheFenceServesWhereTheCompositorSaysNothingOfThisWindow) {
  vsync_ = false;
  EXPECT_EQ(present(1010ms, 1011ms).time, TimePoint(1011ms));
  vsync_ = true;
  monitor_hertz_ = 144;
  EXPECT_EQ(present(1010ms, 1012ms).time, TimePoint(1012ms));
  monitor_hertz_ = 50;
  timing_.reset();
  EXPECT_EQ(present(1010ms, 1013ms).time, TimePoint(1013ms));
  EXPECT_FALSE(present(1010ms, 1013ms).period);
  EXPECT_EQ(clock_.name(), "fence");
}

TEST_F(Dwm, ARateThatWindowsRoundsDownIsTheSameMonitor) {
  timing_->period = period_of(59.94);
  monitor_hertz_ = 59;
  EXPECT_EQ(present(1010ms, 1011ms).period, period_of(59.94));
}

}  // namespace
}  // namespace stereoscope::test
