#include "rig/board/board_drawing.hpp"

#include "rig/board/find_board.hpp"
#include "rig/board/markers.hpp"

namespace stereoscope {
namespace {

cv::Rect2d with_margin(const cv::Rect2d& area, double margin) {
  return {area.x - margin, area.y - margin, area.width + 2 * margin, area.height + 2 * margin};
}

/// A box for each run of black bits in a row.
void add_marker(BoardDrawing& drawing, const cv::Mat1b& bits, cv::Point2d corner, double side) {
  const double bit = side / bits.cols;
  for (int y = 0; y < bits.rows; ++y) {
    for (int x = 0; x < bits.cols; ++x) {
      if (bits(y, x) != 0) continue;
      if (x == 0 || bits(y, x - 1) != 0)
        drawing.boxes.emplace_back(corner.x + x * bit, corner.y + y * bit, 0, bit);
      drawing.boxes.back().width += bit;
    }
  }
}

BoardDrawing draw_squares(const Board& board) {
  const cv::Size squares = board.grid() + cv::Size(1, 1);
  const auto [width, height] = board.spacing;
  BoardDrawing drawing{
      with_margin({-width, -height, squares.width * width, squares.height * height}, width / 2)};
  const bool charuco = board.kind == BoardKind::charuco;
  const int white_parity = charuco && board.marker_cell(0).x < 0 ? 0 : 1;
  for (int y = 0; y < squares.height; ++y) {
    for (int x = 0; x < squares.width; ++x) {
      if ((x + y) % 2 != white_parity)
        drawing.boxes.emplace_back((x - 1) * width, (y - 1) * height, width, height);
    }
  }
  if (!charuco) return drawing;
  const double inset = (width - board.marker) / 2;
  int id = 0;
  for (const cv::Mat& bits : aruco_marker_bits(board.dictionary, board.marker_count())) {
    const cv::Point2d square = cv::Point2d(board.marker_cell(id++)) * width;
    add_marker(drawing, bits, square + cv::Point2d(inset, inset), board.marker);
  }
  return drawing;
}

BoardDrawing draw_tags(const Board& board) {
  const double pitch = board.spacing.width;
  const double gap = pitch - board.marker;
  BoardDrawing drawing{
      with_margin({-gap, -gap, board.columns * pitch + gap, board.rows * pitch + gap}, gap)};
  for (int y = 0; y <= board.rows; ++y) {
    for (int x = 0; x <= board.columns; ++x)
      drawing.boxes.emplace_back(x * pitch - gap, y * pitch - gap, gap, gap);
  }
  int id = 0;
  for (const cv::Mat& bits : april_tag_bits(board.marker_count()))
    add_marker(drawing, bits, cv::Point2d(board.marker_cell(id++) / 2) * pitch, board.marker);
  return drawing;
}

BoardDrawing draw_dots(const Board& board) {
  const double spacing = board.spacing.width;
  const int across = board.asymmetric ? 2 * board.columns : board.columns;
  return {.sheet = with_margin({0, 0, (across - 1) * spacing, (board.rows - 1) * spacing}, spacing),
          .dot_radius = (board.asymmetric ? 0.35 : 0.25) * spacing};
}

}  // namespace

BoardDrawing draw_board(const Board& board) {
  check_findable(board);
  if (board.kind == BoardKind::circles) return draw_dots(board);
  return board.kind == BoardKind::aprilgrid ? draw_tags(board) : draw_squares(board);
}

}  // namespace stereoscope
