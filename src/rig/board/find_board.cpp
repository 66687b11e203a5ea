#include "rig/board/find_board.hpp"

#include "base/error.hpp"
#include "base/optional_parts.hpp"
#include "rig/board/finders.hpp"

namespace stereoscope {

void check_findable(const Board& board) {
  if (!board.has_markers()) return;
  const std::string why =
      why_missing(board.kind == BoardKind::charuco ? OptionalPart::aruco : OptionalPart::apriltag);
  if (!why.empty()) throw Error({.option = "board"}, "{}.", why);
}

std::optional<Sighting> find_board(const Board& board, const cv::Mat& grey) {
  check_findable(board);
  return board.has_markers() ? find_marked_board(board, grey) : find_plain_board(board, grey);
}

std::optional<Board> find_other_board(const Board& stated, const cv::Mat& grey) {
  check_findable(stated);
  const std::optional<Board> seen =
      stated.has_markers() ? count_marked_board(stated, grey) : count_plain_board(stated, grey);
  return seen == stated ? std::nullopt : seen;
}

}  // namespace stereoscope
