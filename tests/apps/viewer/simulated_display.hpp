#pragma once

#include <deque>
#include <functional>
#include <numeric>
#include <random>
#include <utility>

#include "apps/viewer/frame_loop.hpp"

namespace stereoscope::test {

using namespace std::chrono_literals;

enum class Refresh { fixed, variable, none };

struct Scenario {
  double camera_fps = 200;
  Duration period = period_of(59.97);
  Refresh refresh = Refresh::fixed;
  bool fence_waits_for_flip = true;  ///< As NVIDIA's does. Mesa's passes when drawing ends.
  bool states_period = false;
  Duration latch{};  ///< How long before a refresh the compositor takes the frame for it.
};

/// A camera, a GPU and a display whose driver queues two swaps. Everything jitters.
class Simulation final : public Presenter {
 public:
  static constexpr TimePoint origin{1000s};

  /// The display's own presentation times.
  class Reports final : public PresentClock {
   public:
    explicit Reports(Simulation& display) : display_(display) {}
    [[nodiscard]] std::string_view name() const override { return "simulated"; }
    void before_swap(std::uint64_t /*number*/) override {}
    std::optional<PresentReport> next_report() override {
      std::deque<PresentReport>& reports = display_.reports_;
      if (silent || reports.empty() || *reports.front().time + 300us > display_.now_) return {};
      PresentReport report = reports.front();
      reports.pop_front();
      *report.time += error;
      return report;
    }

    bool silent = false;
    Duration error{};

   private:
    Simulation& display_;
  };

  explicit Simulation(const Scenario& first) : scenario(first) {}

  TimePoint now() override { return now_; }
  void wait_until(TimePoint time) override {
    ++wake_ups;
    advance(std::max(now_, std::min(time, next_arrival_)) + jitter(50us, 200us));
  }
  bool has_news() override { return newest_.has_value(); }
  std::optional<TimePoint> next_pair_due() override {
    return origin + (arrived_ + 1) * period_of(scenario.camera_fps);
  }

  SubmittedFrame submit() override {
    const SubmittedFrame frame{++swaps_, now_, std::exchange(newest_, std::nullopt)};
    drawn_ = std::max(drawn_, now_) + jitter(600us, 1100us);
    const TimePoint shown = time_shown();
    ++frames;
    if (frame.arrival) ages.push_back(to_milliseconds(shown - *frame.arrival));
    repeated_refreshes += std::max<std::int64_t>(0, (shown - last_shown_) / scenario.period - 1);
    queued_frames += drawn_ + scenario.latch < last_shown_ ? 1 : 0;
    last_shown_ = shown;
    reports_.push_back({frame.swap, shown,
                        scenario.states_period ? std::optional(scenario.period) : std::nullopt});
    queue_.push_back(shown - scenario.latch);
    deepest_queue = std::max(deepest_queue, queue_.size());
    advance(now_ + jitter(200us, 400us));
    if (queue_.size() == 2) advance(queue_.front());
    return frame;
  }

  std::optional<TimePoint> drawn_time() override {
    return drawn_ <= now_ ? std::optional(drawn_) : std::nullopt;
  }
  bool swap_complete() override {
    return scenario.fence_waits_for_flip ? queue_.empty() : drawn_ <= now_;
  }
  void on_swap_complete() override {}
  void on_presented(const SubmittedFrame& frame, TimePoint time) override {
    if (frame.arrival) reported_ages.push_back(to_milliseconds(time - *frame.arrival));
  }

  void advance(TimePoint time) {
    now_ = time;
    while (next_arrival_ <= now_) {
      newest_ = next_arrival_;
      next_arrival_ =
          origin + (++arrived_ + 1) * period_of(scenario.camera_fps) + jitter(0us, 300us);
    }
    while (!queue_.empty() && queue_.front() <= now_) queue_.pop_front();
  }

  /// Clears the results, and calls `step` for this long.
  void run(Duration length, const std::function<void()>& step) {
    ages.clear();
    reported_ages.clear();
    frames = wake_ups = repeated_refreshes = queued_frames = 0;
    for (const TimePoint end = now_ + length; now_ < end;) step();
  }
  void run(Duration length, FrameLoop& loop) {
    run(length, [&] { loop.step(); });
  }

  static double mean(const std::vector<double>& values) {
    return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
  }

  Scenario scenario;
  Reports clock{*this};
  Duration hidden_throttle{};  ///< While above zero, each frame takes this long to be shown.
  std::vector<double> ages;    ///< The true ones, in milliseconds.
  std::vector<double> reported_ages;
  std::int64_t frames = 0;
  std::int64_t wake_ups = 0;
  std::int64_t repeated_refreshes = 0;
  std::size_t deepest_queue = 0;   ///< Since the start.
  std::int64_t queued_frames = 0;  ///< Those that waited for the one before.

 private:
  Duration jitter(Duration least, Duration most) {
    return least + Duration(random_() % (most - least).count());
  }

  [[nodiscard]] TimePoint time_shown() const {
    const TimePoint ready = std::max(drawn_ + scenario.latch, last_shown_) + hidden_throttle;
    if (scenario.refresh == Refresh::none) return ready;
    if (scenario.refresh == Refresh::variable)
      return std::max(ready, last_shown_ + scenario.period);
    return origin + ((ready - origin) / scenario.period + 1) * scenario.period;
  }

  std::mt19937 random_{7};
  TimePoint now_ = origin;
  TimePoint next_arrival_ = origin;
  std::int64_t arrived_ = -1;
  std::optional<TimePoint> newest_;
  std::uint64_t swaps_ = 0;
  TimePoint drawn_ = origin;
  TimePoint last_shown_ = origin;
  std::deque<TimePoint> queue_;
  std::deque<PresentReport> reports_;
};

}  // namespace stereoscope::test
