#pragma once

#include <vector>

#include "rig/board/board.hpp"

namespace stereoscope {

/// What is black on a board, in the metres of `Board::point`. Nothing overlaps.
struct BoardDrawing {
  cv::Rect2d sheet;  ///< With the white margin.
  std::vector<cv::Rect2d> boxes;
  double dot_radius = 0;  ///< If above 0, each of the board's points has a dot.
};

/// Throws if this build lacks the board's markers.
BoardDrawing draw_board(const Board& board);

}  // namespace stereoscope
