#include "apps/viewer/refresh_meter.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <utility>

#include "base/statistics.hpp"

namespace stereoscope {
namespace {

constexpr std::size_t warm_up_frames = 4;
constexpr std::size_t probe_frames = warm_up_frames + 25;
constexpr int stray_limit = 60;
// Slower than any display: the window is hidden, or drawn in software.
constexpr std::chrono::milliseconds longest_period(100);

bool is_delayed(std::size_t frame) { return frame % 2 == 1; }

std::int64_t whole_periods(Duration interval, Duration period) {
  return std::llround(to_milliseconds(interval) / to_milliseconds(period));
}

bool is_near(Duration one, Duration other) { return std::chrono::abs(one - other) < other / 50; }

}  // namespace

void RefreshMeter::on_shown(TimePoint time, std::optional<Duration> stated_period) {
  if (stated_period && !(stated_ && is_near(*stated_period, *stated_))) {
    probe_again();
    stated_ = period_ = *stated_period;
    refresh_ = time;
    state_ = State::locked;
  } else if (state_ == State::locked) {
    track(time);
  } else if (state_ == State::variable) {
    track_variable(time);
  } else if (state_ == State::probing) {
    probe_.push_back(time);
    if (probe_.size() == probe_frames) conclude_probe();
  }
}

void RefreshMeter::probe_again() { *this = RefreshMeter(nominal_); }

TimePoint RefreshMeter::next_probe_time() const {
  if (probe_.empty()) return {};
  return probe_.back() + (is_delayed(probe_.size()) ? probe_delay() : Duration::zero());
}

TimePoint RefreshMeter::refresh_after(TimePoint time) const {
  if (state_ == State::variable) return std::max(time, refresh_ + period_);
  const double periods = std::ceil(to_milliseconds(time - refresh_) / to_milliseconds(period_));
  return refresh_ + static_cast<std::int64_t>(periods) * period_;
}

void RefreshMeter::conclude_probe() {
  std::vector<Duration> prompt;
  std::vector<Duration> delayed;
  for (std::size_t frame = warm_up_frames + 1; frame < probe_.size(); ++frame) {
    (is_delayed(frame) ? delayed : prompt).push_back(probe_[frame] - probe_[frame - 1]);
  }
  const Duration typical = median(prompt);
  // Medians, as a compositor's or a busy host's single intervals stray by more than the delay.
  const Duration held_back = median(delayed);
  const Duration passed_on =
      held_back - std::max<std::int64_t>(1, whole_periods(held_back, typical)) * typical;
  if (typical > probe_delay() * 3 / 2 && typical < longest_period &&
      std::chrono::abs(passed_on) < probe_delay() / 2) {
    std::int64_t periods = 0;
    for (const Duration interval : prompt) periods += whole_periods(interval, typical);
    for (const Duration interval : delayed) periods += whole_periods(interval, typical);
    period_ = (probe_.back() - probe_[warm_up_frames]) / periods;
    const Duration before = std::exchange(probed_, period_);
    refresh_ = probe_.back();
    // If the period was right all along, the strays were not off a grid: there is none.
    state_ = strayed_ && is_near(before, period_) ? State::variable : State::locked;
  } else {
    period_ = nominal_;
    state_ = State::ignored;
  }
  probe_.clear();
  strayed_ = false;
}

void RefreshMeter::track(TimePoint time) {
  const std::int64_t periods = std::max<std::int64_t>(1, whole_periods(time - refresh_, period_));
  const TimePoint expected = refresh_ + periods * period_;
  const Duration error = time - expected;
  if (std::chrono::abs(error) < period_ / 8) {
    // A swap is seen to complete late far more often than early, so early news counts for more.
    refresh_ = expected + error / (error < Duration::zero() ? 2 : 8);
    period_ += error / (64 * periods);
    stray_score_ = std::max(0, stray_score_ - 1);
    // No clock drifts so far: the frames only come near a multiple of our period.
    if (!is_near(period_, stated_.value_or(probed_))) doubt_the_grid();
    return;
  }
  // One stray is a late wake-up. After a pause, or a run of strays, the phase has really moved.
  const bool recent = periods <= 8;
  if (recent) stray_score_ += 2;
  refresh_ = recent && stray_score_ < 6 ? expected : time;
  if (stray_score_ > stray_limit) doubt_the_grid();
}

void RefreshMeter::doubt_the_grid() {
  state_ = stated_ ? State::variable : State::probing;
  period_ = stated_.value_or(probed_);
  strayed_ = true;
  stray_score_ = 0;
  steady_ = {};
}

void RefreshMeter::track_variable(TimePoint time) {
  const Duration interval = time - std::exchange(refresh_, time);
  const Duration error = interval - whole_periods(interval, period_) * period_;
  steady_ = std::chrono::abs(error) < period_ / 8
                ? SteadyRun{steady_.frames + 1, steady_.length + interval, steady_.error + error}
                : SteadyRun{};
  if (steady_.frames > stray_limit && std::chrono::abs(steady_.error) < steady_.length / 200)
    state_ = State::locked;
}

}  // namespace stereoscope
