// The pairer, on simulated cameras. Each frame carries the number of the trigger that made it.
#include <random>

#include "source/live/pairer.hpp"
#include "support/testing.hpp"

namespace stereoscope::test {
namespace {

using namespace std::chrono_literals;

constexpr TimePoint origin{5000s};

struct SimulatedCamera {
  Duration period = period_of(30);
  Duration phase{};
  Duration trigger_jitter{};
  Duration arrival_jitter = 300us;
  Duration clock{77s};  ///< What its clock reads at the origin.
  double drift = 0;
  std::uint64_t id = 1;
  // The chance that, at each trigger,
  double lost = 0;      ///< the frame is made and never arrives;
  double ignored = 0;   ///< no frame is made;
  double restarts = 0;  ///< the camera starts anew, unannounced.
};

struct Tally {
  std::size_t frames = 0;
  std::size_t pairs = 0;
  std::size_t mixed = 0;
  std::size_t longest_gap = 0;  ///< In triggers.
  Duration worst_skew{};
  Duration worst_skew_error{};
};

class Rig {
 public:
  explicit Rig(const std::array<SimulatedCamera, 2>& cameras, const PairingOptions& options = {})
      : cameras_(cameras), pairer_(2, options) {
    for (std::size_t eye = 0; eye < 2; ++eye) pairer_.restart(eye, cameras.at(eye).period);
  }

  Tally run(std::int64_t triggers) {
    Tally tally;
    std::array next{frame(0), frame(1)};
    for (std::size_t last = 0; std::min(triggers_[0], triggers_[1]) < triggers; ++tally.frames) {
      const std::size_t eye = next[0].stamp.arrival <= next[1].stamp.arrival ? 0 : 1;
      const std::optional<FramePair> pair =
          pairer_.add(eye, std::exchange(next.at(eye), frame(eye)));
      if (!pair) continue;
      const std::size_t left = pair->eyes[0].offset;
      ++tally.pairs;
      tally.mixed += static_cast<std::size_t>(left != pair->eyes[1].offset);
      tally.longest_gap = std::max(tally.longest_gap, left - std::exchange(last, left));
      const Duration true_skew = due(1, static_cast<std::int64_t>(pair->eyes[1].offset)) -
                                 due(0, static_cast<std::int64_t>(left));
      tally.worst_skew = std::max(tally.worst_skew, std::chrono::abs(pair->skew));
      tally.worst_skew_error =
          std::max(tally.worst_skew_error, std::chrono::abs(pair->skew - true_skew));
    }
    return tally;
  }

  Pairer& pairer() { return pairer_; }

 private:
  bool happens(double chance) {
    return chance > 0 && std::uniform_real_distribution<>()(random_) < chance;
  }
  Duration up_to(Duration most) { return Duration(random_() % (most.count() + 1)); }
  [[nodiscard]] Duration due(std::size_t eye, std::int64_t trigger) const {
    return cameras_.at(eye).phase + trigger * cameras_.at(eye).period;
  }

  /// The next that arrives.
  Frame frame(std::size_t eye) {
    SimulatedCamera& camera = cameras_.at(eye);
    while (true) {
      std::int64_t& trigger = ++triggers_.at(eye);
      if (happens(camera.restarts)) {
        trigger += static_cast<std::int64_t>(random_() % 20);
        camera.clock = up_to(2s) - due(eye, trigger);
        camera.id = 0;
      }
      if (happens(camera.ignored)) continue;
      camera.id = camera.id % 65535 + 1;
      if (happens(camera.lost)) continue;
      const Duration taken = due(eye, trigger) + up_to(camera.trigger_jitter);
      arrivals_.at(eye) =
          std::max(arrivals_.at(eye), origin + taken + 5ms + up_to(camera.arrival_jitter));
      return {{},
              static_cast<std::size_t>(trigger),
              {},
              {camera.id,
               camera.clock + taken + from_milliseconds(camera.drift * to_milliseconds(taken)),
               arrivals_.at(eye)}};
    }
  }

  std::array<SimulatedCamera, 2> cameras_;
  Pairer pairer_;
  std::array<std::int64_t, 2> triggers_{};
  std::array<TimePoint, 2> arrivals_{};
  std::mt19937_64 random_{23};
};

class Pairing : public testing::TestWithParam<PairBy> {};

TEST_P(Pairing, EqualTimesPairThoughTheRightIdsAreOneBehind) {
  const Tally tally = Rig({{{.id = 8}, {.id = 7}}}, {GetParam()}).run(100);
  EXPECT_GT(tally.pairs, 90);
  EXPECT_EQ(tally.mixed, 0);
}

TEST_P(Pairing, GoesOnThroughJitterAndDriftingClocks) {
  const Tally tally = Rig({{{.trigger_jitter = 2ms, .drift = 25e-6},
                            {.trigger_jitter = 2ms, .clock = 90'000s, .drift = -25e-6}}},
                          {GetParam()})
                          .run(30'000);
  EXPECT_GT(tally.pairs, 29'990);
  EXPECT_EQ(tally.mixed, 0);
  EXPECT_LT(tally.worst_skew_error, 2300us);
}

TEST_P(Pairing, AnIdWrapIsNoDrop) {
  Rig rig({{{.id = 65'500}, {.id = 65'470}}}, {GetParam()});
  EXPECT_EQ(rig.run(200).mixed, 0);
  EXPECT_EQ(rig.pairer().drops().at("missed"), 0);
  EXPECT_LE(rig.pairer().drops().at("unpaired"), 6);
}

TEST_P(Pairing, AMissedTriggerOrARestartLeavesNoOffByOne) {
  Rig rig({{{.ignored = 0.01}, {.restarts = 0.005}}}, {GetParam()});
  const Tally tally = rig.run(3000);
  EXPECT_EQ(tally.mixed, 0);
  EXPECT_GT(tally.pairs, 2600);
  EXPECT_EQ(rig.pairer().drops().at("missed"), 0);
}

TEST_P(Pairing, NoPairMixesTwoTriggersInAMillionFrames) {
  SimulatedCamera left{.trigger_jitter = 2ms,
                       .arrival_jitter = 12ms,
                       .drift = 50e-6,
                       .lost = 0.02,
                       .ignored = 0.005,
                       .restarts = 1e-4};
  SimulatedCamera right = left;
  right.drift = -50e-6;
  right.clock = 1'000'000s;
  const Tally tally = Rig({left, right}, {GetParam()}).run(520'000);
  EXPECT_GT(tally.frames, 1'000'000);
  EXPECT_EQ(tally.mixed, 0);
  EXPECT_GT(tally.pairs, 485'000);
  EXPECT_LT(tally.longest_gap, 50);
}

INSTANTIATE_TEST_SUITE_P(, Pairing, testing::ValuesIn(all_values<PairBy>()),
                         [](const auto& test) { return std::string(name_of(test.param)); });

TEST(FreeRunning, SkewIsMeasuredAndStaysWithinHalfAPeriod) {
  const Tally tally = Rig({{{}, {.period = period_of(30.0125), .clock = 3s}}}).run(10'000);
  EXPECT_GT(tally.pairs, 9950);
  EXPECT_GT(tally.worst_skew, 16ms);
  EXPECT_LE(tally.worst_skew, period_of(30) / 2);
  EXPECT_LT(tally.worst_skew_error, 300us);
}

TEST(Tolerance, SaysWhyNothingPairsJustBeyondIt) {
  const std::array<SimulatedCamera, 2> cameras{
      {{.arrival_jitter = {}}, {.phase = 5200us, .arrival_jitter = {}}}};
  Rig strict(cameras, {.tolerance = 5ms});
  EXPECT_EQ(strict.run(30).pairs, 0);
  EXPECT_THAT(
      strict.pairer().problem(),
      AllOf(HasSubstr("5.2 ms apart"), HasSubstr("tolerance is 5.0 ms"), HasSubstr("--tolerance")));
  Rig lenient(cameras, {.tolerance = 6ms});
  EXPECT_GT(lenient.run(30).pairs, 20);
  EXPECT_EQ(lenient.pairer().problem(), "");
}

TEST(TriggerLine, ALostFrameIsNotMadeUpByTheNextTrigger) {
  Pairer pairer(2, {});
  const auto pairs = [&](std::size_t eye, std::uint64_t id, Duration time) {
    return pairer.add(eye, {{}, 0, {}, {id, time, origin + time}}).has_value();
  };
  for (std::uint64_t id = 1; id <= 4; ++id) {
    EXPECT_FALSE(pairs(0, id, id * 10s));
    EXPECT_TRUE(pairs(1, id, id * 10s));
  }
  EXPECT_FALSE(pairs(1, 5, 50s));
  EXPECT_FALSE(pairs(0, 6, 52s));
  EXPECT_TRUE(pairs(1, 6, 52s));
}

TEST(ClockMap, ForgetsAnOffsetThatALongSilenceHasOutdated) {
  ClockMap clock;
  const auto error_at = [&](Duration time) {
    return clock.add(time - time / 20'000, origin + time) - (origin + time);
  };
  for (Duration time{}; time < 5s; time += period_of(30)) error_at(time);
  EXPECT_LT(std::chrono::abs(error_at(600s)), 1ms);
}

TEST(OldFrames, AreCountedAndNeverPassedOn) {
  Pairer pairer(1, {});
  const auto passes = [&](std::uint64_t id, Duration time) {
    return pairer.add(0, {{}, 0, {}, {id, time, origin + time}}).has_value();
  };
  EXPECT_TRUE(passes(1, 100ms));
  EXPECT_TRUE(passes(2, 200ms));
  EXPECT_FALSE(passes(1, 100ms));
  EXPECT_FALSE(passes(3, 150ms));
  pairer.reject(0, "short");
  EXPECT_TRUE(passes(6, 600ms));
  const std::map<std::string, std::uint64_t> expected{{"damaged", 0},      {"missed", 1},
                                                      {"out_of_order", 1}, {"repeated", 1},
                                                      {"short", 1},        {"unpaired", 0}};
  EXPECT_EQ(pairer.drops(), expected);
}

}  // namespace
}  // namespace stereoscope::test
