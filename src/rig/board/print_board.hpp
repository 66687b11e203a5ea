#pragma once

#include <string>

#include "rig/board/board.hpp"

// A board at true size, with its description and a scale bar below it.
namespace stereoscope {

/// In metres.
cv::Size2d page_size(const Board& board);

std::string board_as_svg(const Board& board);
/// Throws if the page is larger than PDF allows.
std::string board_as_pdf(const Board& board);

}  // namespace stereoscope
