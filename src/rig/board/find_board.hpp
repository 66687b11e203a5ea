#pragma once

#include <opencv2/core/mat.hpp>
#include <optional>
#include <vector>

#include "rig/board/board.hpp"

// Finding a board in a picture: one channel of 8 or 16 bits, at any level. Safe on any thread.
namespace stereoscope {

/// The points of a board that one picture shows.
struct Sighting {
  std::vector<int> ids;             ///< Ascending. Never mirrored; see `Board::symmetries`.
  std::vector<cv::Point2d> pixels;  ///< The centre of the top-left pixel is (0, 0).
  double blur =
      0;  ///< Of the edges, as a Gaussian's sigma in pixels. A sharp picture has 0.5 to 1.
};

/// Throws if this build cannot find such a board.
void check_findable(const Board& board);

/// Nothing if the board is not there, or if the one that is there has other counts. A board with
/// markers may be partly seen, and any board may lack a few spoiled points.
std::optional<Sighting> find_board(const Board& board, const cv::Mat& grey);

/// For a picture in which `find_board` finds nothing: the board of the same kind that is there,
/// with other counts or another dictionary. A board that is partly hidden can mislead it, so let
/// several pictures agree. It is slower than `find_board`.
std::optional<Board> find_other_board(const Board& stated, const cv::Mat& grey);

}  // namespace stereoscope
