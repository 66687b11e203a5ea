#pragma once

#include <array>
#include <deque>
#include <map>
#include <optional>
#include <string>

#include "base/names.hpp"
#include "source/live/frame_history.hpp"
#include "source/live/stamp_pairer.hpp"

namespace stereoscope {

/// Where the frames' times come from, worst first.
enum class TimeSource { arrival, driver, exposure, stamp };
constexpr Names<4> enum_names(TimeSource /*tag*/) {
  return {"arrival", "driver", "exposure", "stamp"};
}

/// Makes pairs of two cameras' frames, or passes on a lone camera's. See docs/cameras.md.
class Pairer {
 public:
  /// The most frames that it holds, of both eyes together. One camera may deliver almost this many
  /// periods later than the other.
  static constexpr std::size_t most_waiting = 10;

  /// `stamped` says that both eyes' `device_time` is on one clock, which pairs then take as theirs.
  Pairer(std::size_t eyes, const PairingOptions& options, bool stamped = false);

  /// Gives the pair that this frame completes, if it does. The caller numbers it.
  std::optional<FramePair> add(std::size_t eye, Frame frame);
  /// Counts a frame that cannot be shown.
  void reject(std::size_t eye, const std::string& cause);
  /// The camera starts anew; `period` is the one it claims, if it runs freely.
  void restart(std::size_t eye, std::optional<Duration> period);

  [[nodiscard]] std::optional<Duration> period(std::size_t eye) const;
  /// Measured, so only after some frames.
  [[nodiscard]] std::optional<Duration> steady_period(std::size_t eye) const {
    return sides_.at(eye).history.steady_period();
  }
  [[nodiscard]] Duration tolerance() const;
  /// What pairing rests on, once frames have come from both eyes.
  [[nodiscard]] std::optional<TimeSource> time_source() const { return time_source_; }
  /// Why frames come from both eyes and do not pair, with the remedy; empty if they do.
  [[nodiscard]] std::string problem() const;
  [[nodiscard]] const std::map<std::string, std::uint64_t>& drops() const { return drops_; }

 private:
  struct QueuedFrame {
    Frame frame;
    TimePoint time;
    std::int64_t count = 0;
  };
  struct EyeState {
    FrameHistory history;
    std::optional<Duration> claimed_period;
    std::deque<QueuedFrame> waiting;
    std::size_t since_pair = 0;
    std::optional<TimeSource> time_source;
    std::optional<TimePoint> last_evicted;  ///< The time of the last frame that found no room.
  };

  std::optional<FramePair> add_stamped(std::size_t eye, Frame frame);
  [[nodiscard]] std::optional<Duration> shortest_period() const;
  [[nodiscard]] std::optional<Duration> half_period() const;
  [[nodiscard]] bool line_triggered() const;
  /// The best that both eyes have.
  [[nodiscard]] TimePoint time_of(const QueuedFrame& frame) const;
  [[nodiscard]] bool is_usual_skew(std::size_t eye, Duration skew) const;
  void note_time_source(std::size_t eye, const FrameStamp& stamp);
  void hold(std::size_t eye, QueuedFrame frame);
  /// The place among the other eye's waiting frames.
  std::optional<std::size_t> find_partner(std::size_t eye, const QueuedFrame& frame);
  void drop_oldest(EyeState& side, std::size_t count);

  std::size_t eyes_;
  PairingOptions options_;
  std::optional<StampPairer> by_stamps_;
  std::array<EyeState, max_eyes> sides_;
  std::optional<std::int64_t>
      count_offset_;  ///< The right count less the left, when pairing by id.
  Duration nearest_miss_ = Duration::max();
  std::optional<std::size_t> late_eye_;  ///< Its frames come when their partners are gone.
  std::optional<TimeSource> time_source_;
  std::optional<Duration> last_skew_;
  std::map<std::string, std::uint64_t> drops_{{"damaged", 0},  {"missed", 0}, {"out_of_order", 0},
                                              {"repeated", 0}, {"short", 0},  {"unpaired", 0}};
};

}  // namespace stereoscope
