// Xvfb has no GLX_OML_sync_control, so its counters are played here as Mesa keeps them.
#include "apps/viewer/present_glx.hpp"

#include "support/testing.hpp"

namespace stereoscope::test {
namespace {

class GlxTimes : public testing::Test {
 protected:
  /// Gives the time, as GLX rounds it.
  TimePoint complete(int swaps, Duration offset = {}) {
    const auto time = std::chrono::ceil<std::chrono::microseconds>(Clock::now() + offset);
    last = {time.time_since_epoch().count(), last.swaps + swaps};
    return time;
  }

  GlxClock::Counters last{1, 40};
  GlxClock clock{[this](std::int64_t count) {
                   EXPECT_LE(count, last.swaps) << "this call would block";
                   return last;
                 },
                 [this] {
                   return GlxClock::Counters{0, last.swaps};
                 }};
};

TEST_F(GlxTimes, AreThoseOfEachSwapOnceItIsComplete) {
  for (const std::uint64_t number : {1, 2}) {
    clock.before_swap(number);
    EXPECT_FALSE(clock.next_report());
    const TimePoint shown = complete(1);
    const PresentReport report = clock.next_report().value();
    EXPECT_EQ(report.swap, number);
    EXPECT_EQ(report.time, shown);
  }
}

TEST_F(GlxTimes, AreNotLentToAnEarlierSwap) {
  clock.before_swap(1);
  clock.before_swap(2);
  const TimePoint shown = complete(2);
  EXPECT_FALSE(clock.next_report().value().time);
  EXPECT_EQ(clock.next_report().value().time, shown);
}

TEST_F(GlxTimes, OnAnotherClockAreNotReported) {
  for (const int hours : {-1, 1}) {
    clock.before_swap(hours + 2);
    complete(1, std::chrono::hours(hours));
    EXPECT_FALSE(clock.next_report().value().time);
  }
}

}  // namespace
}  // namespace stereoscope::test
