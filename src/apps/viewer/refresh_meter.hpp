#pragma once

#include <optional>
#include <vector>

#include "base/time.hpp"

namespace stereoscope {

/// Finds out, from the moments at which frames are shown, whether they follow a display's refresh,
/// and then tracks its period and phase.
///
/// Unless the system states the period, it begins with a probe: a run of back-to-back frames, every
/// other one held back a little. A real refresh swallows the delay; a driver that ignores vsync
/// passes it on.
class RefreshMeter {
 public:
  /// A `variable` display refreshes when a frame comes, but at most once a period.
  enum class State { probing, locked, variable, ignored };

  /// `nominal` is the period that the monitor's mode claims.
  explicit RefreshMeter(Duration nominal) : nominal_(nominal), period_(nominal) {}

  void on_shown(TimePoint time, std::optional<Duration> stated_period = {});
  void probe_again();

  [[nodiscard]] State state() const { return state_; }
  [[nodiscard]] bool has_refresh() const {
    return state_ == State::locked || state_ == State::variable;
  }
  /// Measured if it has a refresh, otherwise nominal.
  [[nodiscard]] Duration period() const { return period_; }
  /// While probing: when to start the next frame.
  [[nodiscard]] TimePoint next_probe_time() const;
  /// If it has a refresh: the first one at or after `time`.
  [[nodiscard]] TimePoint refresh_after(TimePoint time) const;

 private:
  /// Frames in a row that would fit a fixed refresh.
  struct SteadyRun {
    int frames = 0;
    Duration length{};
    Duration error{};
  };

  [[nodiscard]] Duration probe_delay() const { return nominal_ / 5; }
  void conclude_probe();
  void track(TimePoint time);
  void doubt_the_grid();
  void track_variable(TimePoint time);

  Duration nominal_;
  Duration period_;
  Duration probed_{};
  std::optional<Duration> stated_;
  State state_ = State::probing;
  std::vector<TimePoint> probe_;
  TimePoint refresh_;
  int stray_score_ = 0;
  bool strayed_ = false;  ///< Whether strays are the reason for this probe.
  SteadyRun steady_;
};

}  // namespace stereoscope
