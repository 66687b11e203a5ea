#pragma once

#include <chrono>

namespace stereoscope {

using Clock = std::chrono::steady_clock;
using TimePoint = Clock::time_point;
using Duration = Clock::duration;

constexpr double to_milliseconds(Duration duration) {
  return std::chrono::duration<double, std::milli>(duration).count();
}

constexpr Duration from_milliseconds(double milliseconds) {
  return std::chrono::duration_cast<Duration>(
      std::chrono::duration<double, std::milli>(milliseconds));
}

constexpr Duration period_of(double hertz) { return from_milliseconds(1000 / hertz); }

}  // namespace stereoscope
