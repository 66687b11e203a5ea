#pragma once

#include <map>
#include <opencv2/core/mat.hpp>
#include <vector>

#include "rig/board/find_board.hpp"
#include "rig/board/refine_point.hpp"

// A detector need find only a small part of a board. The rest is followed from point to point, as
// far as it goes: into a fisheye's rim, round a hand, and past the counts that were stated.
namespace stereoscope {

struct RowByRow {
  bool operator()(cv::Point a, cv::Point b) const { return a.y != b.y ? a.y < b.y : a.x < b.x; }
};

/// Pixels by column and row, counted from any of the points. An AprilGrid's tags start at even
/// ones.
using LatticePixels = std::map<cv::Point, cv::Point2d, RowByRow>;

struct Lattice {
  LatticePixels pixels;
  bool dark_start = true;  ///< The square below and to the right of point (0, 0) is dark.
  double blur = 0;
};

/// `seed` has rough pixels of at least 2 by 2 neighbours.
Lattice grow_lattice(const Board& board, const cv::Mat& grey, const LatticePixels& seed);

/// The smallest rectangle with all the points.
cv::Rect bounds_of(const LatticePixels& pixels);

/// Measures each point again, now that its neighbours are known, and drops the spoiled ones.
Sighting measure_points(const Board& board, const cv::Mat& grey,
                        const std::map<int, cv::Point2d>& by_id, double blur);

}  // namespace stereoscope
