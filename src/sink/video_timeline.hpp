#pragma once

#include <optional>

#include "base/time.hpp"

namespace stereoscope {

/// Places pairs on a video's timeline, which starts at 0 and only goes forward.
class VideoTimeline {
 public:
  static constexpr std::chrono::hours longest_gap{1};

  explicit VideoTimeline(Duration period) : period_(period) {}

  /// A pair with no time, or with one that is not later than the last, comes a period later.
  Duration place(std::optional<Duration> taken);

 private:
  Duration period_;
  std::optional<Duration> last_taken_;
  std::optional<Duration> last_placed_;
  Duration shift_{};  ///< From the source's clock to the video's.
  bool told_of_gap_ = false;
  bool told_of_jump_ = false;
};

}  // namespace stereoscope
