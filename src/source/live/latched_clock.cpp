#include "source/live/latched_clock.hpp"

#include <algorithm>
#include <cmath>

namespace stereoscope {
namespace {

using namespace std::chrono_literals;

constexpr Duration remembered = 30s;
constexpr Duration shortest_interval = 20ms;
constexpr Duration longest_interval = 1s;
constexpr Duration least_step = 1ms;
constexpr Duration longest_delivery = 1s;
// Far more than a crystal's, as the length of a tick may only have been measured.
constexpr double likely_drift = 0.01;

double weight_of(const ClockReading& reading) {
  const double error_ms = std::max(to_milliseconds(reading.width()) / 2, 0.02);
  return 1 / (error_ms * error_ms);
}

}  // namespace

void LatchedClock::add(const ClockReading& reading) {
  if (readings_.empty()) {
    valid_from_ = reading.before;
  } else {
    const Duration set_back = reading.middle() - to_host(reading.device_time);
    // What may have drifted depends on the time that really passed.
    const Duration expected =
        readings_.back().device_time + (reading.middle() - readings_.back().middle());
    if (std::chrono::abs(set_back) > least_step + reading.width() / 2 + 4 * uncertainty(expected)) {
      readings_.clear();
      // A clock that went back shows some times twice. After a long step, no frame is late enough
      // to be taken for its twin.
      valid_from_ = reading.before;
      if (set_back > Duration::zero() && set_back < longest_delivery) valid_from_ += set_back;
    }
  }
  readings_.push_back(reading);
  while (readings_.size() > 2 && reading.after - readings_.front().after > remembered)
    readings_.pop_front();
  fit();
}

void LatchedClock::fit() {
  const auto host = [&](const ClockReading& reading) {
    return to_milliseconds(reading.middle() - readings_.back().middle());
  };
  weight_ = mean_device_ = mean_host_ = 0;
  for (const ClockReading& reading : readings_) {
    weight_ += weight_of(reading);
    mean_device_ += weight_of(reading) * since_last(reading.device_time);
    mean_host_ += weight_of(reading) * host(reading);
  }
  mean_device_ /= weight_;
  mean_host_ /= weight_;
  // Until the readings say otherwise, the slope is 1.
  slope_weight_ = 1 / (likely_drift * likely_drift);
  double products = slope_weight_;
  for (const ClockReading& reading : readings_) {
    const double device = since_last(reading.device_time) - mean_device_;
    slope_weight_ += weight_of(reading) * device * device;
    products += weight_of(reading) * device * (host(reading) - mean_host_);
  }
  slope_ = products / slope_weight_;
}

double LatchedClock::since_last(Duration device_time) const {
  // A wild timestamp must not overflow what is computed from it.
  constexpr double farthest_ms = 1e11;
  return std::clamp(to_milliseconds(device_time - readings_.back().device_time), -farthest_ms,
                    farthest_ms);
}

TimePoint LatchedClock::to_host(Duration device_time) const {
  return readings_.back().middle() +
         from_milliseconds(mean_host_ + slope_ * (since_last(device_time) - mean_device_));
}

Duration LatchedClock::uncertainty(Duration device_time) const {
  const double reach = since_last(device_time) - mean_device_;
  return from_milliseconds(std::sqrt(1 / weight_ + reach * reach / slope_weight_));
}

TimePoint LatchedClock::next_reading() const {
  const TimePoint last = readings_.back().after;
  return last + std::clamp(last - readings_.front().after, shortest_interval, longest_interval);
}

}  // namespace stereoscope
