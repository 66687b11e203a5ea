#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "apps/viewer/refresh_meter.hpp"
#include "base/time.hpp"

namespace stereoscope {

/// Decides when to take the newest pair and draw it, with vsync on. Each frame is meant for a
/// refresh of its own, so none waits behind another.
class FramePacer {
 public:
  struct FrameTimes {
    TimePoint started;               ///< The pair was taken.
    TimePoint drawn;                 ///< The GPU finished drawing it.
    TimePoint presented;             ///< It was shown.
    std::optional<Duration> period;  ///< As the system states it.
  };

  /// `most_in_flight` is how many frames may be started and not yet shown: 1 or 2.
  FramePacer(Duration nominal_period, int most_in_flight);

  /// When to start a frame, given that there is something to draw. `next_pair` is when a newer
  /// pair is due, if one is, and `in_flight` is when a frame that is not yet shown was started.
  /// Ask again whenever a pair arrives; once the time comes, draw.
  [[nodiscard]] TimePoint start_time(TimePoint now, std::optional<TimePoint> next_pair,
                                     std::optional<TimePoint> in_flight) const;
  /// Whether the way to the screen is so long that a frame must start before the last is shown.
  [[nodiscard]] bool overlaps() const;

  /// When a frame that is on its way at `time` can be shown at the earliest.
  [[nodiscard]] TimePoint earliest_completion(TimePoint time) const;

  void on_presented(const FrameTimes& frame);

  /// While this holds, draw even when there is nothing new.
  [[nodiscard]] bool probing() const { return meter_.state() == RefreshMeter::State::probing; }
  [[nodiscard]] const RefreshMeter& meter() const { return meter_; }
  /// Frames that started in time for a refresh and were shown at a later one.
  [[nodiscard]] std::uint64_t missed_refreshes() const { return missed_; }

 private:
  [[nodiscard]] Duration longest_work() const;
  [[nodiscard]] Duration longest_budget() const { return most_in_flight_ * meter_.period(); }
  [[nodiscard]] Duration draw_budget() const;
  /// The refresh that a frame started at `time` should make, if the one before makes `taken`.
  [[nodiscard]] TimePoint target_refresh(TimePoint time, TimePoint taken) const;
  void adjust_margin(const FrameTimes& frame);

  RefreshMeter meter_;
  int most_in_flight_;
  std::array<Duration, 64> recent_work_{};
  std::size_t frames_ = 0;
  Duration margin_;
  std::int64_t frames_since_miss_ = 0;
  TimePoint last_presented_;
  TimePoint timer_due_;
  bool hidden_ = false;
  std::uint64_t missed_ = 0;
};

}  // namespace stereoscope
