#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "apps/viewer/refresh_meter.hpp"
#include "base/time.hpp"

namespace stereoscope {

/// Decides when to take the newest pair and draw it, with vsync on. The caller keeps at most one
/// swap pending: it reports each swap's completion before it asks again.
class FramePacer {
 public:
  struct FrameTimes {
    TimePoint started;    ///< The pair was taken.
    TimePoint drawn;      ///< The GPU finished drawing it.
    TimePoint presented;  ///< Its swap completed.
  };

  explicit FramePacer(Duration nominal_period);

  /// When to start a frame, given that there is something to draw. `next_pair` is when a newer
  /// pair is due, if one is. Ask again whenever a pair arrives; once the time comes, draw.
  [[nodiscard]] TimePoint start_time(TimePoint now, std::optional<TimePoint> next_pair) const;

  /// When the swap of a frame drawn by `now` can complete at the earliest.
  [[nodiscard]] TimePoint earliest_completion(TimePoint now) const;

  void on_presented(const FrameTimes& frame);

  /// While this holds, draw even when there is nothing new.
  [[nodiscard]] bool probing() const { return meter_.state() == RefreshMeter::State::probing; }
  [[nodiscard]] const RefreshMeter& meter() const { return meter_; }
  /// Frames that started in time for a refresh and were shown at a later one.
  [[nodiscard]] std::uint64_t missed_refreshes() const { return missed_; }

 private:
  [[nodiscard]] Duration draw_budget() const;
  /// The refresh that a frame started at `time` should make.
  [[nodiscard]] TimePoint target_refresh(TimePoint time) const;

  RefreshMeter meter_;
  std::array<Duration, 64> recent_work_{};
  std::size_t frames_ = 0;
  Duration margin_;
  TimePoint timer_due_;
  std::uint64_t missed_ = 0;
};

}  // namespace stereoscope
