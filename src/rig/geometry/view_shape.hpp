#pragma once

#include "image/remap_table.hpp"

namespace stereoscope {

enum class ViewTurn { upright, sideways, upside_down, mirrored };

/// What a remap table does to a frame as a whole.
struct ViewShape {
  double seen_share = 0;   ///< Of the frame, that appears in the view.
  double ghost_share = 0;  ///< Of the view, that is a mirror image of the rest.
  ViewTurn turn = ViewTurn::upright;
};

ViewShape measure_view(const RemapTable& table, Size frame);

}  // namespace stereoscope
