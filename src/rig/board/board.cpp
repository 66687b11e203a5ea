#include "rig/board/board.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace stereoscope {

int Board::marker_count() const {
  if (kind == BoardKind::aprilgrid) return columns * rows;
  return kind == BoardKind::charuco ? columns * rows / 2 : 0;
}

cv::Point Board::marker_cell(int id) const {
  if (kind == BoardKind::aprilgrid)
    return 2 * cv::Point(id % columns, other_print ? id / columns : rows - 1 - id / columns);
  // Of each two squares in reading order, one is white.
  const int first = other_print && rows % 2 == 0 ? 0 : 1;
  const int square = 2 * id + (columns % 2 == 1 ? first : (first + 2 * id / columns) % 2);
  return {square % columns - 1, square / columns - 1};
}

cv::Size Board::grid() const {
  if (kind == BoardKind::charuco) return {columns - 1, rows - 1};
  if (kind == BoardKind::aprilgrid) return {2 * columns, 2 * rows};
  return {columns, rows};
}

cv::Point2d Board::point(int id) const {
  const int column = id % grid().width;
  const int row = id / grid().width;
  if (kind == BoardKind::aprilgrid) {
    const cv::Point tag(column / 2, row / 2);
    return {tag.x * spacing.width + column % 2 * marker, tag.y * spacing.height + row % 2 * marker};
  }
  return {(asymmetric ? 2 * column + row % 2 : column) * spacing.width, row * spacing.height};
}

std::vector<cv::Point3d> Board::points() const {
  std::vector<cv::Point3d> all;
  for (int id = 0; id < grid().area(); ++id) all.emplace_back(point(id).x, point(id).y, 0);
  return all;
}

std::vector<std::vector<int>> Board::symmetries() const {
  std::vector<int> same(grid().area());
  std::iota(same.begin(), same.end(), 0);
  std::vector<std::vector<int>> turns{same};
  if (has_markers() || (asymmetric && rows % 2 == 1)) return turns;
  turns.emplace_back(same.rbegin(), same.rend());
  if (asymmetric || columns != rows) return turns;
  std::vector<int> quarter;
  for (const int id : same) quarter.push_back(id % columns * columns + columns - 1 - id / columns);
  turns.push_back(quarter);
  turns.emplace_back(quarter.rbegin(), quarter.rend());
  return turns;
}

std::string to_string(const Board& board) {
  const auto length = [](double metres) { return fmt::format("{:.6g}mm", 1000 * metres); };
  const std::string start =
      fmt::format("{}:{}x{}:", name_of(board.kind), board.columns, board.rows);
  if (board.kind == BoardKind::aprilgrid)
    return start + length(board.marker) + ":" + length(board.spacing.width - board.marker);
  std::string text = start + length(board.spacing.width);
  if (board.spacing.height != board.spacing.width)
    text += fmt::format("x{}", length(board.spacing.height));
  if (board.kind == BoardKind::charuco)
    text += fmt::format(":{}:{}{}", length(board.marker), board.dictionary.name,
                        board.other_print ? ":legacy" : "");
  return text + (board.asymmetric ? ":asymmetric" : "");
}

}  // namespace stereoscope
