#include "sink/video_timeline.hpp"

#include <algorithm>
#include <utility>

#include "base/log.hpp"

namespace stereoscope {

Duration VideoTimeline::place(std::optional<Duration> taken) {
  // Two ticks of the video's clock.
  constexpr std::chrono::microseconds shortest_step(23);
  const std::optional<Duration> before = std::exchange(last_taken_, taken);
  Duration placed = last_placed_ ? *last_placed_ + period_ : Duration();
  if (taken && before && *taken >= *before && *taken - *before <= longest_gap) {
    if (*taken > *before) placed = *taken + shift_;
  } else if (taken) {
    if (before && *taken > *before) {
      placed = last_placed_.value_or(Duration()) + longest_gap;
      if (!std::exchange(told_of_gap_, true))
        log::warn(
            "gaps of more than an hour last one hour in the video. --fps leaves out all gaps.");
    } else if (before && !std::exchange(told_of_jump_, true)) {
      log::warn("the source's time jumps back; the video goes on there without a gap");
    }
    shift_ = placed - *taken;
  }
  if (last_placed_) placed = std::max(placed, *last_placed_ + shortest_step);
  last_placed_ = placed;
  return placed;
}

}  // namespace stereoscope
