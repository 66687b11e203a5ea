#include "io/recording/pair_times.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/statistics.hpp"
#include "io/recording/pair_note.hpp"

namespace stereoscope {

StoredTimeline::StoredTimeline(TimePoint start, Duration period)
    : period_(period), origin_(std::clamp(start.time_since_epoch(), {}, latest_recorded_time)) {}

TimePoint StoredTimeline::place(std::size_t index, Duration taken) {
  const bool again = last_index_ && index <= *last_index_;
  if (again) origin_ = std::min(last_place_ + period_, latest_recorded_time);
  if (again || !last_index_) first_taken_ = taken;
  last_index_ = index;
  last_place_ =
      origin_ + std::clamp(taken - first_taken_, -origin_, latest_recorded_time - origin_);
  return TimePoint(last_place_);
}

void RateMeter::add(TimePoint time) {
  constexpr std::size_t most_gaps = 31;
  if (const auto last = std::exchange(last_, time); last && time > *last)
    gaps_.push_back(time - *last);
  if (gaps_.size() > most_gaps) gaps_.pop_front();
}

std::optional<double> RateMeter::rate(std::optional<double> stated, std::size_t least_gaps) const {
  if (gaps_.empty() || gaps_.size() < least_gaps) return std::nullopt;
  // The median, because a lost pair or a reconnect is a gap and not a lower rate.
  const double measured = 1000 / to_milliseconds(median<Duration>({gaps_.begin(), gaps_.end()}));
  return stated && rates_agree(*stated, measured) ? *stated : measured;
}

bool rates_agree(double one, double other) { return std::abs(one - other) < 0.03 * other; }

}  // namespace stereoscope
