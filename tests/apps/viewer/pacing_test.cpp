// The real frame loop, on a simulated display and in simulated time.
#include "apps/viewer/simulated_display.hpp"
#include "support/testing.hpp"

namespace stereoscope::test {
namespace {

constexpr Duration nominal = period_of(60);
constexpr Duration settling = 2s;

struct DisplayKind {
  const char* name;
  bool has_clock;
  Scenario scenario;
};

constexpr std::array<DisplayKind, 5> display_kinds{
    {{"FenceAlone", false, {}},
     {"ClockAndLateFence", true, {}},
     {"ClockAndEarlyFence", true, {.fence_waits_for_flip = false}},
     {"Compositor", true, {.fence_waits_for_flip = false, .states_period = true, .latch = 7ms}},
     {"CompositorARefreshAhead",
      true,
      {.fence_waits_for_flip = false, .states_period = true, .latch = 16ms}}}};

class Pacing : public testing::TestWithParam<std::size_t> {
 protected:
  static const DisplayKind& kind() { return display_kinds.at(GetParam()); }
  static Scenario at(double camera_fps) {
    Scenario scenario = kind().scenario;
    scenario.camera_fps = camera_fps;
    return scenario;
  }
  static FrameLoop loop_on(Simulation& display) {
    return {display, kind().has_clock ? &display.clock : nullptr, nominal};
  }
};

TEST_P(Pacing, ReportsTheTrueAgeAndBeatsTheClassicLoop) {
  constexpr Duration length = 300s;
  for (const double fps : {5.0, 59.94, 200.0}) {
    SCOPED_TRACE(fps);
    Simulation classic(at(fps));
    classic.run(settling, [&] { classic.submit(); });
    classic.run(length - settling, [&] { classic.submit(); });
    Simulation ours(at(fps));
    FrameLoop loop = loop_on(ours);
    // A compositor's latch is learnt by missing it, and a slow camera gives few frames for that.
    const bool latched = ours.scenario.latch > Duration();
    ours.run(latched ? 100s : settling, loop);
    const std::uint64_t missed_before = latched ? loop.pacer().missed_refreshes() : 0;
    ours.run(length - settling, loop);

    const double refresh_ms = to_milliseconds(ours.scenario.period);
    const std::int64_t refreshes = length / ours.scenario.period;
    const std::uint64_t missed = loop.pacer().missed_refreshes() - missed_before;
    const double age = Simulation::mean(ours.ages);
    std::cout << fmt::format(
        "{} fps: mean age {:.1f} ms, reported {:.1f}, classic {:.1f}; {} missed\n", fps, age,
        Simulation::mean(ours.reported_ages), Simulation::mean(classic.ages), missed);
    EXPECT_EQ(classic.deepest_queue, 2);
    if (!latched) {
      EXPECT_EQ(ours.deepest_queue, 1);
    }
    EXPECT_GT(classic.queued_frames, refreshes / 2);
    EXPECT_LE(ours.queued_frames, missed);
    EXPECT_NEAR(Simulation::mean(ours.reported_ages), age, 0.5);
    EXPECT_NEAR(to_milliseconds(loop.pacer().meter().period()), refresh_ms, 0.02);
    EXPECT_LT(age, Simulation::mean(classic.ages) - refresh_ms);
    EXPECT_LT(missed, refreshes / 1000);
    EXPECT_GT(ours.ages.size(), 0.99 * static_cast<double>(classic.ages.size()));
    EXPECT_LT(ours.wake_ups, 30 * refreshes) << "the loop spins";
    if (fps < 60) continue;
    EXPECT_LT(ours.repeated_refreshes, refreshes / 1000);
    EXPECT_LT(age, to_milliseconds(ours.scenario.latch) + refresh_ms / 2);
  }
}

TEST_P(Pacing, RecoversWithinASecondAfterTheWindowWasHidden) {
  for (const Duration throttle : {Duration(1s), Duration(30s)}) {
    Simulation display(at(200));
    FrameLoop loop = loop_on(display);
    display.run(settling, loop);
    display.run(1s, loop);
    const double usual = Simulation::mean(display.ages);
    display.hidden_throttle = throttle;
    display.run(100s, loop);
    display.hidden_throttle = {};
    display.advance(display.now() + 2 * throttle);
    display.run(500ms, loop);
    display.run(500ms, loop);
    EXPECT_NEAR(Simulation::mean(display.ages), usual, 1.5);
    EXPECT_NEAR(static_cast<double>(display.frames), 30, 2);
  }
}

TEST_P(Pacing, FindsTheRefreshOfAWindowThatBeganHidden) {
  Simulation display(at(200));
  FrameLoop loop = loop_on(display);
  display.hidden_throttle = 1s;
  display.run(60s, loop);
  display.hidden_throttle = {};
  display.run(2s + settling, loop);
  EXPECT_EQ(loop.pacer().meter().state(), RefreshMeter::State::locked);
  EXPECT_NEAR(to_milliseconds(loop.pacer().meter().period()), 16.675, 0.05);
}

TEST_P(Pacing, DrawsOnArrivalAtAVariableRefresh) {
  Scenario scenario = at(47);
  scenario.period = period_of(144);
  scenario.refresh = Refresh::variable;
  scenario.latch = {};
  Simulation display(scenario);
  FrameLoop loop(display, kind().has_clock ? &display.clock : nullptr, scenario.period);
  display.run(10s, loop);
  display.run(10s, loop);
  EXPECT_NEAR(static_cast<double>(display.frames), 470, 2);
  EXPECT_THAT(display.ages, testing::Each(testing::Lt(2)));
  EXPECT_NEAR(Simulation::mean(display.reported_ages), Simulation::mean(display.ages), 2);
}

INSTANTIATE_TEST_SUITE_P(, Pacing, testing::Range<std::size_t>(0, display_kinds.size()),
                         [](const auto& test) { return display_kinds.at(test.param).name; });

TEST(RefreshRate, IsMeasuredWhereTheSystemMisstatesIt) {
  for (const double hertz : {30, 50, 75, 144}) {
    Simulation display({200, period_of(hertz)});
    FrameLoop loop(display, nullptr, nominal);
    display.run(20s, loop);
    EXPECT_NEAR(1000 / to_milliseconds(loop.pacer().meter().period()), hertz, 0.005 * hertz);
  }
}

TEST(RefreshRate, IsKnownToVaryAndToBeFixedAgain) {
  Simulation display({41, period_of(100), Refresh::variable, false});
  FrameLoop loop(display, &display.clock, period_of(100));
  display.run(10s, loop);
  EXPECT_EQ(loop.pacer().meter().state(), RefreshMeter::State::variable);
  display.scenario.refresh = Refresh::fixed;
  display.run(5s, loop);
  EXPECT_EQ(loop.pacer().meter().state(), RefreshMeter::State::locked);
}

TEST(RefreshRate, FollowsTheWindowToAnotherMonitor) {
  for (const bool stated : {false, true}) {
    Simulation display({.fence_waits_for_flip = false, .states_period = stated});
    FrameLoop loop(display, &display.clock, nominal);
    for (const double hertz : {60, 144, 50}) {
      display.scenario.period = period_of(hertz);
      display.run(10s, loop);
      EXPECT_NEAR(1000 / to_milliseconds(loop.pacer().meter().period()), hertz, 0.3) << stated;
    }
  }
}

TEST(RefreshRate, ComesFromATimerWhereTheDriverIgnoresVsync) {
  Simulation display({.refresh = Refresh::none});
  FrameLoop loop(display, nullptr, nominal);
  display.run(settling, loop);
  display.run(10s, loop);
  EXPECT_EQ(loop.pacer().meter().state(), RefreshMeter::State::ignored);
  EXPECT_NEAR(static_cast<double>(display.frames), 600, 3);
}

TEST(Stall, IsFollowedByTheNewestPair) {
  Simulation display({});
  FrameLoop loop(display, nullptr, nominal);
  display.run(5s, loop);
  display.advance(display.now() + 2s);
  display.run(1s, loop);
  EXPECT_THAT(display.ages,
              AllOf(testing::SizeIs(testing::Gt(50)), testing::Each(testing::Lt(25))));
}

TEST(Stall, OfTheClockLeavesTheFenceInChargeUntilItAnswers) {
  Simulation display({});
  FrameLoop loop(display, &display.clock, nominal);
  display.clock.silent = true;
  display.run(settling, loop);
  display.run(1s, loop);
  EXPECT_EQ(loop.clock_name(), "fence");
  EXPECT_THAT(display.reported_ages, testing::SizeIs(testing::Gt(55)));
  display.clock.silent = false;
  display.run(100ms, loop);
  EXPECT_EQ(loop.clock_name(), "simulated");
}

TEST(PresentTimes, FromTheFutureAreNotBelieved) {
  Simulation display({});
  FrameLoop loop(display, &display.clock, nominal);
  display.clock.error = 1h;
  display.run(settling, loop);
  display.run(1s, loop);
  EXPECT_EQ(loop.clock_name(), "fence");
  EXPECT_THAT(display.reported_ages,
              AllOf(testing::SizeIs(testing::Gt(55)), testing::Each(testing::Lt(25))));
}

TEST(PresentTimes, OfTheLastFrameAreAwaited) {
  Simulation display({.fence_waits_for_flip = false});
  FrameLoop loop(display, &display.clock, nominal);
  display.advance(display.now());
  while (display.frames == 0 || loop.swap_pending()) loop.step();
  EXPECT_THAT(display.reported_ages, testing::IsEmpty());
  loop.await_reports();
  EXPECT_EQ(display.reported_ages, display.ages);
}

}  // namespace
}  // namespace stereoscope::test
