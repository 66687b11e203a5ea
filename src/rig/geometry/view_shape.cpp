#include "rig/geometry/view_shape.hpp"

#include <algorithm>
#include <cmath>
#include <opencv2/core/types.hpp>

namespace stereoscope {
namespace {

/// Cells of the view that are all mirrored, or all not.
struct Cells {
  double count = 0;
  double area = 0;     ///< In the frame.
  cv::Point2d across;  ///< Where the view's axes point in the frame, summed.
  cv::Point2d down;
};

ViewTurn turn_of(const Cells& cells, bool mirrored) {
  // Rectifying a diagonal rig turns it by up to 45 degrees.
  constexpr double steepest = 1.3;
  if (std::abs(cells.across.y) + std::abs(cells.down.x) >
      steepest * (std::abs(cells.across.x) + std::abs(cells.down.y))) {
    return ViewTurn::sideways;
  }
  if (cells.down.y < 0) return ViewTurn::upside_down;
  return mirrored ? ViewTurn::mirrored : ViewTurn::upright;
}

}  // namespace

ViewShape measure_view(const RemapTable& table, Size frame) {
  const int step = std::max(1, std::min(table.size.width, table.size.height) / 100);
  const cv::Rect2d inside(-0.5, -0.5, frame.width, frame.height);
  const auto at = [&](int column, int row) {
    return cv::Point2d(table.x[table.index(column, row)], table.y[table.index(column, row)]);
  };
  Cells plain;
  Cells mirrored;
  double all = 0;
  for (int row = 0; row + step < table.size.height; row += step) {
    for (int column = 0; column + step < table.size.width; column += step) {
      ++all;
      const cv::Point2d corner = at(column, row);
      const cv::Point2d right = at(column + step, row);
      const cv::Point2d below = at(column, row + step);
      if (!inside.contains(corner) || !inside.contains(right) || !inside.contains(below)) continue;
      const double area = (right - corner).cross(below - corner);
      Cells& cells = area < 0 ? mirrored : plain;
      ++cells.count;
      cells.area += std::abs(area);
      cells.across += right - corner;
      cells.down += below - corner;
    }
  }
  // A ghost may cover as much of the frame as the picture does, but hardly more.
  const bool is_mirrored = mirrored.area > 2 * plain.area;
  const Cells& picture = is_mirrored ? mirrored : plain;
  return {picture.area / static_cast<double>(frame.area()),
          (is_mirrored ? plain : mirrored).count / std::max(all, 1.0),
          turn_of(picture, is_mirrored)};
}

}  // namespace stereoscope
