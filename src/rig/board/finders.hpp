#pragma once

#include "rig/board/find_board.hpp"

// The two families of boards, behind `find_board` and `find_other_board`.
namespace stereoscope {

/// Chessboards and circles, which are numbered by their outline.
std::optional<Sighting> find_plain_board(const Board& board, const cv::Mat& grey);
std::optional<Board> count_plain_board(const Board& stated, const cv::Mat& grey);

/// ChArUco and AprilGrid, which are numbered by their markers.
std::optional<Sighting> find_marked_board(const Board& board, const cv::Mat& grey);
std::optional<Board> count_marked_board(const Board& stated, const cv::Mat& grey);

}  // namespace stereoscope
