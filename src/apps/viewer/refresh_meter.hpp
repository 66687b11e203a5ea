#pragma once

#include <vector>

#include "base/time.hpp"

namespace stereoscope {

/// Finds out, from the moments at which swaps complete, whether they follow a display's refresh,
/// and then tracks its period and phase.
///
/// It begins with a probe: a run of back-to-back frames, every other one held back a little. A
/// real refresh swallows the delay; a driver that ignores vsync passes it on.
class RefreshMeter {
 public:
  enum class State { probing, locked, ignored };

  /// `nominal` is the period that the system claims.
  explicit RefreshMeter(Duration nominal) : nominal_(nominal), period_(nominal) {}

  void on_swap_complete(TimePoint time);

  [[nodiscard]] State state() const { return state_; }
  /// Measured when locked, otherwise nominal.
  [[nodiscard]] Duration period() const { return period_; }
  /// While probing: when to start the next frame.
  [[nodiscard]] TimePoint next_probe_time() const;
  /// When locked: the first refresh at or after `time`.
  [[nodiscard]] TimePoint refresh_after(TimePoint time) const;

 private:
  [[nodiscard]] Duration probe_delay() const { return nominal_ / 5; }
  void conclude_probe();
  void track(TimePoint time);

  Duration nominal_;
  Duration period_;
  State state_ = State::probing;
  std::vector<TimePoint> probe_;
  TimePoint refresh_;
  int stray_score_ = 0;
};

}  // namespace stereoscope
