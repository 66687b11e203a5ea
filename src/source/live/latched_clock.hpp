#pragma once

#include <deque>

#include "base/time.hpp"

namespace stereoscope {

/// A camera's clock showed `device_time` at some moment between `before` and `after`.
struct ClockReading {
  Duration device_time{};
  TimePoint before;
  TimePoint after;

  [[nodiscard]] Duration width() const { return after - before; }
  [[nodiscard]] TimePoint middle() const { return before + width() / 2; }
};

/// Maps a camera's clock to the host's, in offset and drift, from readings of it. Unlike a
/// `ClockMap`, it does not depend on how long frames take to arrive.
class LatchedClock {
 public:
  explicit LatchedClock(const ClockReading& first) { add(first); }

  /// A reading that the earlier ones cannot explain means that the clock was set, and replaces
  /// them.
  void add(const ClockReading& reading);

  [[nodiscard]] TimePoint to_host(Duration device_time) const;
  /// The likely error of `to_host`.
  [[nodiscard]] Duration uncertainty(Duration device_time) const;
  /// Earlier times may be from before the clock was set.
  [[nodiscard]] TimePoint valid_from() const { return valid_from_; }
  /// Soon at first, and once a second when the drift is known.
  [[nodiscard]] TimePoint next_reading() const;

 private:
  /// Milliseconds since the last reading, on the camera's clock.
  [[nodiscard]] double since_last(Duration device_time) const;
  void fit();

  std::deque<ClockReading> readings_;
  TimePoint valid_from_;
  // A weighted least-squares line, in milliseconds from the last reading.
  double weight_ = 0;
  double mean_device_ = 0;
  double mean_host_ = 0;
  double slope_ = 1;
  double slope_weight_ = 0;
};

}  // namespace stereoscope
