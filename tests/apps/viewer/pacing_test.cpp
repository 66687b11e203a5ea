// The real frame loop, on a simulated display and in simulated time.
#include <deque>
#include <numeric>
#include <random>

#include "apps/viewer/frame_loop.hpp"
#include "support/testing.hpp"

namespace stereoscope::test {
namespace {

using namespace std::chrono_literals;

constexpr Duration nominal = period_of(60);
constexpr TimePoint origin{1000s};
constexpr Duration settling = 2s;

struct Scenario {
  double camera_fps = 200;
  Duration refresh = period_of(59.97);
  bool has_vsync = true;
};

/// A camera, a GPU and a display whose driver queues two swaps. Everything jitters.
class Simulation final : public Presenter {
 public:
  explicit Simulation(const Scenario& scenario) : scenario_(scenario) {}

  TimePoint now() override { return now_; }
  void wait_until(TimePoint time) override {
    ++wake_ups;
    advance(std::max(now_, std::min(time, next_arrival_)) + jitter(50us, 200us));
  }
  bool has_news() override { return newest_.has_value(); }
  std::optional<TimePoint> next_pair_due() override {
    return origin + (arrived_ + 1) * period_of(scenario_.camera_fps);
  }

  void submit() override {
    const std::optional<TimePoint> arrival = std::exchange(newest_, std::nullopt);
    drawn_ = std::max(drawn_, now_) + jitter(600us, 1100us);
    TimePoint shown = drawn_;
    if (scenario_.has_vsync)
      shown = origin + ((std::max(drawn_, last_shown_) - origin) / scenario_.refresh + 1) *
                           scenario_.refresh;
    if (now_ > origin + settling) {
      ++frames;
      if (arrival) ages.push_back(to_milliseconds(shown - *arrival));
      if (scenario_.has_vsync) repeated_refreshes += (shown - last_shown_) / scenario_.refresh - 1;
    }
    last_shown_ = shown;
    queue_.push_back(shown);
    deepest_queue = std::max(deepest_queue, queue_.size());
    advance(now_ + jitter(200us, 400us));
    if (queue_.size() == 2) advance(queue_.front());
  }

  std::optional<TimePoint> drawn_time() override {
    return drawn_ <= now_ ? std::optional(drawn_) : std::nullopt;
  }
  bool swap_complete() override { return queue_.empty(); }
  void on_presented(TimePoint /*time*/) override {}

  void advance(TimePoint time) {
    now_ = time;
    while (next_arrival_ <= now_) {
      newest_ = next_arrival_;
      next_arrival_ =
          origin + (++arrived_ + 1) * period_of(scenario_.camera_fps) + jitter(0us, 300us);
    }
    while (!queue_.empty() && queue_.front() <= now_) queue_.pop_front();
  }

  [[nodiscard]] double mean_age_ms() const {
    return std::accumulate(ages.begin(), ages.end(), 0.0) / static_cast<double>(ages.size());
  }

  // NOLINTBEGIN(*-non-private-member-variables-in-classes): the results
  std::vector<double> ages;
  std::int64_t frames = 0;
  std::int64_t wake_ups = 0;
  std::int64_t repeated_refreshes = 0;
  std::size_t deepest_queue = 0;
  // NOLINTEND(*-non-private-member-variables-in-classes)

 private:
  Duration jitter(Duration least, Duration most) {
    return least + Duration(random_() % (most - least).count());
  }

  Scenario scenario_;
  std::mt19937 random_{7};
  TimePoint now_ = origin;
  TimePoint next_arrival_ = origin;
  std::int64_t arrived_ = -1;
  std::optional<TimePoint> newest_;
  TimePoint drawn_ = origin;
  TimePoint last_shown_ = origin;
  std::deque<TimePoint> queue_;
};

void run_for(Duration length, Simulation& simulation, const std::function<void()>& step) {
  for (const TimePoint end = simulation.now() + length; simulation.now() < end;) step();
}

class Pacing : public testing::TestWithParam<double> {};

TEST_P(Pacing, NeverQueuesAFrameAndBeatsTheClassicLoop) {
  const Scenario scenario{GetParam()};
  constexpr Duration length = 300s;
  Simulation classic(scenario);
  run_for(length, classic, [&] { classic.submit(); });
  Simulation ours(scenario);
  FrameLoop loop(ours, nominal);
  run_for(length, ours, [&] { loop.step(); });

  const double refresh_ms = to_milliseconds(scenario.refresh);
  const std::int64_t refreshes = length / scenario.refresh;
  std::cout << fmt::format(
      "{} fps: mean age {:.1f} ms, classic {:.1f} ms; {} of {} refreshes missed\n", GetParam(),
      ours.mean_age_ms(), classic.mean_age_ms(), loop.pacer().missed_refreshes(), refreshes);
  EXPECT_EQ(classic.deepest_queue, 2);
  EXPECT_EQ(ours.deepest_queue, 1);
  EXPECT_NEAR(to_milliseconds(loop.pacer().meter().period()), refresh_ms, 0.02);
  EXPECT_LT(ours.mean_age_ms(), classic.mean_age_ms() - refresh_ms);
  EXPECT_LT(loop.pacer().missed_refreshes(), refreshes / 1000);
  EXPECT_GT(ours.ages.size(), 0.99 * static_cast<double>(classic.ages.size()));
  EXPECT_LT(ours.wake_ups, 30 * refreshes) << "the loop spins";
  if (GetParam() > 60) {
    EXPECT_LT(ours.repeated_refreshes, refreshes / 1000);
    EXPECT_LT(ours.mean_age_ms(), refresh_ms / 2);
  }
}

INSTANTIATE_TEST_SUITE_P(, Pacing, testing::Values(5, 59.94, 200));

TEST(RefreshRate, IsMeasuredWhereTheSystemMisstatesIt) {
  for (const double hertz : {30, 50, 75, 144}) {
    Simulation display({200, period_of(hertz)});
    FrameLoop loop(display, nominal);
    run_for(20s, display, [&] { loop.step(); });
    EXPECT_NEAR(1000 / to_milliseconds(loop.pacer().meter().period()), hertz, 0.005 * hertz);
  }
}

TEST(RefreshRate, ComesFromATimerWhereTheDriverIgnoresVsync) {
  Simulation display({.has_vsync = false});
  FrameLoop loop(display, nominal);
  run_for(settling + 10s, display, [&] { loop.step(); });
  EXPECT_EQ(loop.pacer().meter().state(), RefreshMeter::State::ignored);
  EXPECT_NEAR(static_cast<double>(display.frames), 600, 3);
}

TEST(Stall, IsFollowedByTheNewestPair) {
  Simulation display({});
  FrameLoop loop(display, nominal);
  run_for(5s, display, [&] { loop.step(); });
  display.advance(display.now() + 2s);
  display.ages.clear();
  run_for(1s, display, [&] { loop.step(); });
  EXPECT_THAT(display.ages,
              AllOf(testing::SizeIs(testing::Gt(50)), testing::Each(testing::Lt(25))));
}

}  // namespace
}  // namespace stereoscope::test
