#pragma once

#include "base/size.hpp"
#include "rig/board/find_board.hpp"

namespace stereoscope {

/// How a board appears in a frame. It needs no calibration, and is only rough.
struct BoardAspect {
  cv::Point2d centre;  ///< From 0 to 1, across and down the frame.
  double scale = 0;    ///< The logarithm of the pixels to a metre, in the board's middle.
  double area = 0;     ///< Its share of the frame.
  /// Points to the board's far side. Its length is the angle from the line of sight, in degrees.
  cv::Point2d tilt;
};

BoardAspect aspect_of(const Board& board, const Sighting& sighting, Size frame);

/// 1 or more if two views are different enough for both to be worth having.
double aspect_difference(const BoardAspect& a, const BoardAspect& b);

/// The mean distance between the points that both have, in pixels. Infinite if there are none.
double distance_moved(const Sighting& from, const Sighting& to);

}  // namespace stereoscope
