#pragma once

#include <deque>
#include <optional>

#include "image/frame.hpp"
#include "source/live/clock_map.hpp"

namespace stereoscope {

/// Follows one camera's ids and times: tells new frames from old, and puts them on the host's
/// clock.
class FrameHistory {
 public:
  enum class Verdict { fresh, repeated, out_of_order };

  struct Timing {
    Verdict verdict = Verdict::fresh;
    TimePoint time;
    std::int64_t count = 0;     ///< The id, without its wraps.
    std::uint64_t missed = 0;   ///< Ids skipped just before it.
    bool restarted = false;     ///< Its ids or its clock began anew.
    bool time_trusted = false;  ///< Enough frames have come to trust `time`.
  };

  Timing add(const FrameStamp& stamp);
  /// For a frame that arrived damaged, so that its id does not count as missed too.
  void skip() { ++skipped_; }

  /// The usual time between frames, whatever was dropped.
  [[nodiscard]] std::optional<Duration> period() const;
  /// More exact than `period`, but only if enough frames have come, and evenly.
  [[nodiscard]] std::optional<Duration> steady_period() const;

 private:
  std::deque<FrameStamp> recent_;
  ClockMap clock_;
  std::int64_t count_ = 0;
  std::uint64_t skipped_ = 0;
  int backward_run_ = 0;
};

}  // namespace stereoscope
