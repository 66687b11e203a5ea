// Pairing by the moment of exposure, with no thread and no real time.
#include "source/live/latched_clock.hpp"
#include "source/live/pairer.hpp"
#include "support/testing.hpp"

namespace stereoscope::test {
namespace {

using namespace std::chrono_literals;

constexpr TimePoint exposure_origin{5000s};

TEST(LatchedClock, FollowsAWanderingDriftThroughSlowReadings) {
  // From 100 ppm fast to 100 ppm slow, over an hour.
  const auto device_time = [](TimePoint time) {
    const double ms = to_milliseconds(time - exposure_origin);
    return 77s + from_milliseconds(ms + 100e-6 * ms * (1 - ms / 3.6e6));
  };
  std::mt19937 random(7);
  const auto reading_at = [&](TimePoint time) {
    const Duration held_up = random() % 10 == 0 ? 30ms : 0ms;
    return ClockReading{device_time(time), time - random() % 200 * 1us,
                        time + random() % 200 * 1us + held_up};
  };
  LatchedClock clock({device_time(exposure_origin), exposure_origin, exposure_origin});
  Duration worst{};
  for (TimePoint time = exposure_origin; time < exposure_origin + 1h; time = clock.next_reading()) {
    if (time > exposure_origin + 1s)
      worst = std::max(worst, std::chrono::abs(clock.to_host(device_time(time)) - time));
    clock.add(reading_at(time));
  }
  EXPECT_LT(worst, 300us);
  EXPECT_EQ(clock.valid_from(), exposure_origin);
}

TEST(LatchedClock, StartsAnewWhenTheClockIsSet) {
  for (const Duration step : {Duration(-70s), Duration(-5ms), Duration(5ms), Duration(500'000h)}) {
    LatchedClock clock({77s, exposure_origin, exposure_origin});
    for (Duration time = 1s; time < 5s; time += 1s)
      clock.add({77s + time, exposure_origin + time, exposure_origin + time});
    clock.add({82s + step, exposure_origin + 5s, exposure_origin + 5s});
    // After a short step back, frames from before it could pass for those after.
    EXPECT_EQ(clock.valid_from(), exposure_origin + 5s + (step == -5ms ? 5ms : 0ms));
    EXPECT_LT(std::chrono::abs(clock.to_host(83s + step) - (exposure_origin + 6s)), 1us);
  }
}

class ExposurePairing : public testing::TestWithParam<PairBy> {
 protected:
  /// The skew of the pair that this frame completes.
  std::optional<Duration> add(std::size_t eye, Duration exposed, Duration delay,
                              bool latched = true) {
    const FrameStamp stamp{
        .id = ++ids.at(eye),
        .device_time = exposed + eye * 777s,
        .arrival = exposure_origin + exposed + delay,
        .exposed = latched ? std::optional(exposure_origin + exposed) : std::nullopt};
    const std::optional<FramePair> pair = pairer.add(eye, {{}, 0, {}, stamp});
    if (!pair) return std::nullopt;
    return pair->eyes[1].stamp.device_time - 777s - pair->eyes[0].stamp.device_time;
  }

  /// At 100 Hz, with the right camera this many frames late. Gives the number of true pairs.
  int stream(int frames, int late) {
    int pairs = 0;
    for (int frame = 1; frame <= frames + late; ++frame) {
      if (frame <= frames) add(0, frame * 10ms, 1ms);
      if (frame <= late) continue;
      const std::optional<Duration> skew = add(1, (frame - late) * 10ms, late * 10ms + 2ms);
      EXPECT_EQ(skew.value_or(0ms), 0ms);
      pairs += skew ? 1 : 0;
    }
    return pairs;
  }

  Pairer pairer{2, {GetParam()}};
  std::array<std::uint64_t, 2> ids{};
};

TEST_P(ExposurePairing, ACameraThatIsEightFramesLateLosesNoPair) {
  EXPECT_EQ(stream(50, 8), 50);
  EXPECT_EQ(pairer.time_source(), TimeSource::exposure);
}

TEST_P(ExposurePairing, ACameraThatIsTooLateIsNamed) {
  for (int frame = 1; frame < 60; ++frame) {
    EXPECT_FALSE(add(0, (frame + 20) * 10ms, 1ms));
    EXPECT_FALSE(add(1, frame * 10ms, 202ms));
  }
  EXPECT_THAT(pairer.problem(),
              HasSubstr("the right camera's frames arrive 9 or more frames after"));
}

TEST_P(ExposurePairing, AMissedTriggerIsNotMadeUpByOneThatFollowsClosely) {
  for (Duration time = 1s; time < 5s; time += 1s) {
    EXPECT_FALSE(add(0, time, 2ms));
    EXPECT_EQ(add(1, time, 3ms), 0ms);
  }
  EXPECT_FALSE(add(1, 5s, 3ms));
  EXPECT_FALSE(add(0, 5s + 20ms, 2ms));
  EXPECT_EQ(add(1, 5s + 20ms, 3ms), 0ms);
}

TEST_P(ExposurePairing, OneCameraWithoutALatchLeavesBothToTheirArrivals) {
  int pairs = 0;
  for (int frame = 1; frame <= 20; ++frame) {
    EXPECT_FALSE(add(0, frame * 50ms, 40ms));
    pairs += add(1, frame * 50ms, 41ms, false) == 0ms ? 1 : 0;
  }
  // The second and third only settle the clocks.
  EXPECT_EQ(pairs, 18);
  EXPECT_EQ(pairer.time_source(), TimeSource::arrival);
}

INSTANTIATE_TEST_SUITE_P(, ExposurePairing, testing::ValuesIn(all_values<PairBy>()),
                         [](const auto& test) { return std::string(name_of(test.param)); });

}  // namespace
}  // namespace stereoscope::test
