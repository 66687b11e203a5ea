#pragma once

#include <deque>
#include <optional>

#include "base/time.hpp"

// The times and the frame rate that a recording states.
namespace stereoscope {

/// Places stored pairs in a recording, as far apart as they were taken.
class StoredTimeline {
 public:
  /// The first pair is placed at `start`. A pair that is played again, after a loop or a step back,
  /// follows the last one by a period.
  StoredTimeline(TimePoint start, Duration period);

  TimePoint place(std::size_t index, Duration taken);

 private:
  Duration period_;
  Duration origin_;  ///< The place of the pair that was taken at `first_taken_`.
  Duration first_taken_{};
  Duration last_place_{};
  std::optional<std::size_t> last_index_;
};

/// A camera's stated rate is only a cap: a long exposure or a trigger gives fewer pairs.
class RateMeter {
 public:
  void add(TimePoint time);
  /// `stated` if the latest pairs bear it out, and else their own. Nothing for too few.
  [[nodiscard]] std::optional<double> rate(std::optional<double> stated,
                                           std::size_t least_gaps) const;

 private:
  std::optional<TimePoint> last_;
  std::deque<Duration> gaps_;
};

/// Whether two rates differ by no more than jitter explains.
bool rates_agree(double one, double other);

}  // namespace stereoscope
