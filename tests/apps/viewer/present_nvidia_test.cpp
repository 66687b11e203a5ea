// Xvfb has no refresh, so GLX_NV_delay_before_swap is played here as its specification describes
// it.
#include "apps/viewer/present_nvidia.hpp"

#include "support/testing.hpp"

namespace stereoscope::test {
namespace {

using namespace std::chrono_literals;

class NvidiaTimes : public testing::Test {
 protected:
  [[nodiscard]] TimePoint next_refresh() const {
    return TimePoint((now.time_since_epoch() / period + 1) * period);
  }

  /// Drawing ends 3 ms before a refresh, and the fence passes this long after that refresh. Gives
  /// the report's error.
  Duration show(Duration fence_delay) {
    now += period;
    const TimePoint shown = next_refresh();
    clock.before_swap(++swaps);
    EXPECT_FALSE(clock.next_report());
    now = shown + fence_delay;
    clock.after_fence(shown - 3ms);
    slept += now - (shown + fence_delay);
    now += 5ms;
    const PresentReport report = clock.next_report().value();
    EXPECT_EQ(report.swap, swaps);
    EXPECT_FALSE(clock.next_report());
    return report.time.value() - shown;
  }

  TimePoint now{100s};
  Duration period = period_of(59.94);
  Duration slept{};
  std::uint64_t swaps = 0;
  bool vsync = true;
  NvidiaClock clock{{[this](Duration lead) {
                       if (!vsync || next_refresh() - lead < now) return false;
                       now = next_refresh() - lead;
                       return true;
                     },
                     [] { return period_of(60); }, [this] { return now; }}};
};

TEST_F(NvidiaTimes, AreTheRefreshsWhetherTheFenceIsLateOrEarly) {
  show(0ms);
  for (const Duration fence_delay : {100us, 1300us, 6000us, -2000us}) {
    slept = {};
    EXPECT_LT(std::chrono::abs(show(fence_delay)), 20us);
    EXPECT_LT(slept, 600us);
  }
  EXPECT_EQ(clock.name(), "GLX_NV_delay_before_swap");
}

TEST_F(NvidiaTimes, ShowAMissedRefresh) {
  show(0ms);
  clock.before_swap(++swaps);
  const TimePoint missed = next_refresh();
  now = missed + 1ms;
  clock.after_fence(now);
  EXPECT_LT(std::chrono::abs(clock.next_report().value().time.value() - (missed + period)), 20us);
}

TEST_F(NvidiaTimes, AreTheFencesWhileVsyncIsOff) {
  vsync = false;
  for (int frame = 0; frame < 3; ++frame) EXPECT_EQ(show(300us), 300us);
  EXPECT_EQ(clock.name(), "fence");
  vsync = true;
  for (int frame = 0; frame < 120; ++frame) show(300us);
  EXPECT_LT(std::chrono::abs(show(300us)), 20us);
}

TEST_F(NvidiaTimes, AreTheFencesIfTheDriverFollowsAnotherDisplay) {
  for (const double hertz : {144, 50}) {
    period = period_of(hertz);
    slept = {};
    for (int frame = 0; frame < 300; ++frame) ASSERT_EQ(show(300us), 300us) << hertz;
    EXPECT_EQ(clock.name(), "fence");
    EXPECT_LT(slept, 20ms);
  }
}

}  // namespace
}  // namespace stereoscope::test
