#pragma once

#include <deque>
#include <optional>

#include "apps/viewer/frame_pacer.hpp"
#include "apps/viewer/present_clock.hpp"
#include "base/immovable.hpp"

namespace stereoscope {

struct SubmittedFrame {
  std::uint64_t swap = 0;  ///< The number that the `PresentClock` was given.
  TimePoint swapped;
  std::optional<TimePoint> arrival;  ///< Of its pair, if that is new.
  std::uint64_t pair = 0;
};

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
  virtual SubmittedFrame submit() = 0;
  /// When the GPU finished drawing that frame, once it has.
  virtual std::optional<TimePoint> drawn_time() = 0;
  /// Whether the fence after that swap has passed.
  virtual bool swap_complete() = 0;
  virtual void on_swap_complete() = 0;
  /// With a `PresentClock`, this may come after the next frame has been submitted.
  virtual void on_presented(const SubmittedFrame& frame, TimePoint time) = 0;
};

/// Submits frames so that none ever queues. It takes their presentation times from the system's
/// clock, and from the fence after the swap where there is none, or while that does not answer.
class FrameLoop {
 public:
  FrameLoop(Presenter& presenter, PresentClock* clock, Duration nominal_period);

  /// Starts afresh, as after a change of vsync or monitor. Unpaced, frames are drawn on arrival.
  void restart(Duration nominal_period, bool paced);

  /// Does the next thing, or sleeps for a moment. Call it in a loop.
  void step();
  /// After the last step, so that the last frames are counted. It takes a moment at the most.
  void await_reports();

  [[nodiscard]] bool swap_pending() const { return swapping_; }
  [[nodiscard]] const FramePacer& pacer() const { return clock_answers_ ? by_clock_ : by_fence_; }
  [[nodiscard]] std::string_view clock_name() const {
    return clock_answers_ ? clock_->name() : "fence";
  }

 private:
  struct InFlight {
    SubmittedFrame submitted;
    TimePoint started;
    std::optional<TimePoint> drawn;
    bool paced = false;
  };

  void watch_swap();
  void take_reports();
  void present(const PresentReport& report);
  [[nodiscard]] std::optional<TimePoint> start_time(TimePoint now);
  [[nodiscard]] TimePoint next_look_for_report(TimePoint now) const;

  Presenter& presenter_;
  PresentClock* clock_;
  bool clock_answers_;
  FramePacer by_clock_;
  FramePacer by_fence_;
  int reports_without_a_time_ = 0;
  bool paced_ = true;
  bool swapping_ = false;
  std::deque<InFlight> in_flight_;  ///< Oldest first.
};

}  // namespace stereoscope
