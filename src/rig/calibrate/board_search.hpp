#pragma once

#include <deque>
#include <future>
#include <stereoscope/source_options.hpp>

#include "rig/calibrate/board_view.hpp"
#include "rig/health/finding.hpp"

namespace stereoscope {

/// For `find_board`: a raw frame's brightness, upright, with all its levels.
cv::Mat board_picture(const RawView& frame, const Orientation& orientation);

/// Looks for a board in many pairs, several at a time.
class BoardSearch {
 public:
  /// Throws if this build cannot find such a board.
  BoardSearch(Board board, const std::array<Orientation, max_eyes>& orientation);

  /// Holds no buffer. It waits while every core has a pair.
  void add(const FramePair& pair);
  [[nodiscard]] bool is_idle() const;

  /// Waits for the last pair. There is a view for each, even if it has no board.
  const std::vector<BoardView>& views();
  /// If the board was seldom found: whether the pictures show another one.
  std::optional<health::Finding> other_board();

 private:
  struct Searched {
    BoardView view;
    cv::Mat missed;  ///< The left picture, if the board was not found in it.
  };

  void take_oldest();

  Board board_;
  std::array<Orientation, max_eyes> orientation_;
  std::deque<std::future<Searched>> running_;
  std::vector<BoardView> views_;
  std::vector<cv::Mat> missed_;  ///< A few, spread over the source.
  std::size_t misses_ = 0;
  std::size_t keep_every_ = 1;
};

}  // namespace stereoscope
