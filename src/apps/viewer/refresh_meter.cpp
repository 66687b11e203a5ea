#include "apps/viewer/refresh_meter.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "base/statistics.hpp"

namespace stereoscope {
namespace {

constexpr std::size_t warm_up_frames = 4;
constexpr std::size_t probe_frames = warm_up_frames + 25;
constexpr int stray_limit = 60;

bool is_delayed(std::size_t frame) { return frame % 2 == 1; }

std::int64_t whole_periods(Duration interval, Duration period) {
  return std::llround(to_milliseconds(interval) / to_milliseconds(period));
}

}  // namespace

void RefreshMeter::on_swap_complete(TimePoint time) {
  if (state_ == State::locked) {
    track(time);
  } else if (state_ == State::probing) {
    probe_.push_back(time);
    if (probe_.size() == probe_frames) conclude_probe();
  }
}

TimePoint RefreshMeter::next_probe_time() const {
  if (probe_.empty()) return {};
  return probe_.back() + (is_delayed(probe_.size()) ? probe_delay() : Duration::zero());
}

TimePoint RefreshMeter::refresh_after(TimePoint time) const {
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
  if (typical > probe_delay() * 3 / 2 && std::chrono::abs(passed_on) < probe_delay() / 2) {
    std::int64_t periods = 0;
    for (const Duration interval : prompt) periods += whole_periods(interval, typical);
    for (const Duration interval : delayed) periods += whole_periods(interval, typical);
    period_ = (probe_.back() - probe_[warm_up_frames]) / periods;
    refresh_ = probe_.back();
    state_ = State::locked;
  } else {
    period_ = nominal_;
    state_ = State::ignored;
  }
  probe_.clear();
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
    return;
  }
  // One stray is a late wake-up. After a pause, or a run of strays, the phase has really moved.
  const bool back_to_back = periods <= 2;
  if (back_to_back) stray_score_ += 2;
  refresh_ = back_to_back && stray_score_ < 6 ? expected : time;
  if (stray_score_ > stray_limit) {
    state_ = State::probing;
    stray_score_ = 0;
  }
}

}  // namespace stereoscope
