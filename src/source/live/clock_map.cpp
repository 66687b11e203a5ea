#include "source/live/clock_map.hpp"

#include <algorithm>
#include <cmath>

namespace stereoscope {
namespace {

constexpr double remembered_seconds = 30;
constexpr double most_drift = 500e-6;

double to_seconds(Duration duration) { return to_milliseconds(duration) / 1000; }

}  // namespace

TimePoint ClockMap::add(Duration device_time, TimePoint arrival) {
  if (frames_ == 0) {
    device_origin_ = device_time;
    host_origin_ = arrival;
  }
  const double seconds = to_seconds(device_time - device_origin_);
  const Sample sample{seconds, to_seconds(arrival - host_origin_) - seconds};
  if (earliest_.empty() || std::floor(earliest_.back().seconds) != std::floor(seconds)) {
    while (!earliest_.empty() && seconds - earliest_.front().seconds > remembered_seconds)
      earliest_.pop_front();
    if (earliest_.empty()) frames_ = 0;
    fit_drift();
    earliest_.push_back(sample);
  } else if (sample.offset < earliest_.back().offset) {
    earliest_.back() = sample;
  }
  frames_ = std::min(frames_ + 1, 1'000'000);
  double offset = sample.offset;
  for (const Sample& earlier : earliest_)
    offset = std::min(offset, earlier.offset + drift_ * (seconds - earlier.seconds));
  return host_origin_ + from_milliseconds(1000 * (seconds + offset));
}

/// The slope from the earliest arrival of the first third to that of the last.
void ClockMap::fit_drift() {
  const auto third = std::ssize(earliest_) / 3;
  if (third < 3) return;
  const auto lateness = [&](const Sample& sample) {
    return sample.offset - drift_ * sample.seconds;
  };
  const Sample& from =
      *std::ranges::min_element(earliest_.begin(), earliest_.begin() + third, {}, lateness);
  const Sample& to =
      *std::ranges::min_element(earliest_.end() - third, earliest_.end(), {}, lateness);
  drift_ =
      std::clamp((to.offset - from.offset) / (to.seconds - from.seconds), -most_drift, most_drift);
}

}  // namespace stereoscope
