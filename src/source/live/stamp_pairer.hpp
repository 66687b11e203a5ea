#pragma once

#include <array>
#include <deque>
#include <optional>
#include <string>

#include "image/frame.hpp"

namespace stereoscope {

/// Pairs frames whose `device_time` is on one clock for both eyes, as ROS's stamps are. Frames have
/// no numbers to go by, any may be lost, and the clock may start again. See docs/ros.md.
class StampPairer {
 public:
  /// It holds `most_waiting` frames of both eyes together.
  StampPairer(std::optional<Duration> tolerance, std::size_t most_waiting)
      : given_tolerance_(tolerance), most_waiting_(most_waiting) {}

  /// Gives the oldest pair that there now is.
  std::optional<FramePair> add(std::size_t eye, Frame frame);
  /// What follows is from another run of the publisher, which may use the same stamps again.
  void restart(std::size_t eye);

  [[nodiscard]] Duration tolerance() const;
  /// Why frames come from both eyes and do not pair, with the remedy; empty if they do.
  [[nodiscard]] std::string problem() const;
  /// How many frames it has given up since the last call.
  std::uint64_t take_unpaired();

 private:
  struct Side {
    std::deque<Frame> waiting;
    std::optional<Duration> last_stamp;
    std::size_t since_restart = 0;
    std::size_t since_pair = 0;
    bool restarted = false;  ///< Since the last pair.
  };

  [[nodiscard]] std::size_t least_of(std::size_t Side::*count) const;
  /// Whether one eye has started again, and the other may be about to.
  [[nodiscard]] bool runs_may_differ() const;
  std::optional<FramePair> match();
  void drop_oldest(Side& side, std::size_t count);

  std::optional<Duration> given_tolerance_;
  std::size_t most_waiting_;
  std::array<Side, max_eyes> sides_;
  std::deque<Duration> gaps_;  ///< The latest between one eye's stamps.
  bool synchronised_ = false;  ///< A pair has had equal stamps.
  std::optional<Duration> nearest_miss_;
  std::uint64_t unpaired_ = 0;
};

}  // namespace stereoscope
