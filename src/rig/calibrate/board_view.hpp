#pragma once

#include <array>
#include <optional>

#include "image/frame.hpp"
#include "rig/board/find_board.hpp"

namespace stereoscope {

/// What the eyes saw of the board in one pair, in pixels of the upright, unrectified frames.
struct BoardView {
  std::size_t index = 0;  ///< The pair's place in its source.
  std::array<std::optional<Sighting>, max_eyes> eyes;
};

}  // namespace stereoscope
