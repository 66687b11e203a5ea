// --board's text, and Kalibr's target.yaml. A board that is accepted can be drawn.
#include "fuzzing.hpp"
#include "rig/board/board_drawing.hpp"

namespace stereoscope {

void fuzz(std::string_view input) {
  const bool has_lines = input.find('\n') != std::string_view::npos;
  draw_board(has_lines ? parse_kalibr_target(input, "target.yaml") : parse_board_text(input));
}

}  // namespace stereoscope
