#pragma once

#include <optional>

#include "apps/viewer/frame_pacer.hpp"
#include "base/immovable.hpp"

namespace stereoscope {

/// A display and what there is to show on it, real or simulated.
class Presenter : Immovable {
 public:
  virtual TimePoint now() = 0;
  /// Sleeps until then, or until a pair or an event arrives.
  virtual void wait_until(TimePoint time) = 0;

  /// Whether the screen is out of date.
  virtual bool has_news() = 0;
  virtual std::optional<TimePoint> next_pair_due() = 0;

  /// Takes the newest pair, draws it and swaps, without waiting for the GPU.
  virtual void submit() = 0;
  /// When the GPU finished drawing that frame, once it has.
  virtual std::optional<TimePoint> drawn_time() = 0;
  virtual bool swap_complete() = 0;
  virtual void on_presented(TimePoint time) = 0;
};

/// Submits frames so that none ever queues: nothing starts while a swap is pending.
class FrameLoop {
 public:
  FrameLoop(Presenter& presenter, Duration nominal_period)
      : presenter_(presenter), pacer_(nominal_period) {}

  /// Starts afresh, as after a change of vsync or monitor. Unpaced, frames are drawn on arrival.
  void restart(Duration nominal_period, bool paced);

  /// Does the next thing, or sleeps for a moment. Call it in a loop.
  void step();

  [[nodiscard]] bool swap_pending() const { return pending_.has_value(); }
  [[nodiscard]] const FramePacer& pacer() const { return pacer_; }

 private:
  struct Pending {
    TimePoint started;
    std::optional<TimePoint> drawn;
    bool paced = false;
  };

  void watch_swap();

  Presenter& presenter_;
  FramePacer pacer_;
  bool paced_ = true;
  std::optional<Pending> pending_;
};

}  // namespace stereoscope
