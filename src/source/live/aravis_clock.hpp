#pragma once

#include <optional>

#include "source/live/aravis.hpp"
#include "source/live/latched_clock.hpp"

namespace stereoscope::aravis {

/// Turns one stream's timestamps into nanoseconds and, if the camera can latch its clock, into
/// moments of exposure on the host's clock. Its calls throw if the camera is gone.
class CameraClock {
 public:
  /// Takes some tens of milliseconds, to measure the length of a tick.
  explicit CameraClock(const Features& features);

  /// Reads the camera's clock, if that is due. For when no frame waits.
  void follow();
  /// Nothing for a frame whose time is unknown, as it was on its way when the clock was set.
  std::optional<FrameStamp> stamp(std::uint64_t id, std::uint64_t ticks, TimePoint arrival);

 private:
  /// As the camera's frames count time.
  struct Ticks {
    std::uint64_t count = 0;
    TimePoint before;
    TimePoint after;
  };

  [[nodiscard]] std::optional<Ticks> latch() const;
  [[nodiscard]] Duration to_duration(std::uint64_t ticks) const;
  [[nodiscard]] ClockReading to_reading(const Ticks& ticks) const;
  void measure_tick();
  void read();
  [[nodiscard]] Duration time_without_latch(std::uint64_t ticks, TimePoint arrival);

  const Features& features_;
  const char* latch_command_ = nullptr;
  const char* latch_value_ = nullptr;
  std::uint64_t gige_tick_hz_ = 0;
  double stated_tick_ns_ = 1;
  double tick_ns_ = 1;

  std::optional<LatchedClock> clock_;
  Duration last_time_{};
  Duration last_gap_{};
  int failed_readings_ = 0;
  int impossible_times_ = 0;

  std::optional<Ticks> first_frame_;
  Ticks last_frame_;
  int slow_frames_ = 0;
};

}  // namespace stereoscope::aravis
