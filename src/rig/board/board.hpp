#pragma once

#include <opencv2/core/types.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "base/names.hpp"

// Calibration boards. See docs/boards.md.
namespace stereoscope {

enum class BoardKind { chess, charuco, circles, aprilgrid };
constexpr Names<4> enum_names(BoardKind /*tag*/) {
  return {"chess", "charuco", "circles", "aprilgrid"};
}

/// The limit of a board's columns, and of its rows.
inline constexpr int most_board_count = 100;

/// A set of ArUco markers.
struct MarkerDictionary {
  std::string_view name;
  int opencv_number = 0;
  int bits = 0;  ///< Along a side, without the border.
  int markers = 0;

  bool operator==(const MarkerDictionary&) const = default;
};

struct Board {
  BoardKind kind = BoardKind::chess;
  /// As the user counts: a chessboard's inner corners, ChArUco's squares, circles, or tags.
  int columns = 0;
  int rows = 0;
  /// Metres from one square, circle or tag to the next, across and down.
  cv::Size2d spacing;
  double marker = 0;  ///< The side of a ChArUco marker or an AprilGrid tag, in metres.
  MarkerDictionary dictionary;
  /// Of circles: they are twice `spacing` apart in a row, and odd rows are shifted by `spacing`.
  bool asymmetric = false;
  /// ChArUco with an even count of rows, as OpenCV drew it before 4.6: its top-left square is
  /// white. An AprilGrid whose tag 0 is at the top left, not the bottom left.
  bool other_print = false;

  [[nodiscard]] bool has_markers() const {
    return kind == BoardKind::charuco || kind == BoardKind::aprilgrid;
  }
  [[nodiscard]] int marker_count() const;
  /// The column and row of the point at the top left of a marker's square. It may be -1.
  [[nodiscard]] cv::Point marker_cell(int id) const;

  /// The points that are measured, across and down. A point's id counts them row by row.
  [[nodiscard]] cv::Size grid() const;
  /// In metres. Seen from the front, point 0 is the origin, x goes right and y down.
  [[nodiscard]] cv::Point2d point(int id) const;
  /// By id, with z = 0.
  [[nodiscard]] std::vector<cv::Point3d> points() const;
  /// The turns of the board that a finder may be unable to tell apart: `turn[id]` is the point's
  /// other id. The first changes nothing, and is the only one for a board with markers.
  [[nodiscard]] std::vector<std::vector<int>> symmetries() const;

  bool operator==(const Board&) const = default;
};

/// From a text such as "chess:9x6:25mm", or the path of Kalibr's target.yaml. Errors name `option`.
Board parse_board(std::string_view text, std::string_view option = "board");

/// The same without files. Its errors say only what is wrong.
Board parse_board_text(std::string_view text);

/// From the content of Kalibr's target.yaml. `file` is for messages.
Board parse_kalibr_target(std::string_view content, const std::string& file);

/// The text that `parse_board` reads.
std::string to_string(const Board& board);

}  // namespace stereoscope
