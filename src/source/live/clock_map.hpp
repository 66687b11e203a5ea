#pragma once

#include <deque>

#include "base/time.hpp"

namespace stereoscope {

/// Maps a camera's clock to the host's, in offset and drift. A frame can arrive late but never
/// early, so the map follows the earliest arrivals.
class ClockMap {
 public:
  /// Learns from one frame, and gives its time on the host's clock. Device times must increase.
  TimePoint add(Duration device_time, TimePoint arrival);

  /// Since it began, or last forgot everything in a long silence.
  [[nodiscard]] int frames() const { return frames_; }

 private:
  /// The earliest arrival in about a second. `offset` is the host's time less the camera's.
  struct Sample {
    double seconds;
    double offset;
  };

  void fit_drift();

  Duration device_origin_{};
  TimePoint host_origin_;
  std::deque<Sample> earliest_;
  double drift_ = 0;
  int frames_ = 0;
};

}  // namespace stereoscope
