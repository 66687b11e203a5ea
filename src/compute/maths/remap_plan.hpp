#pragma once

#include <vector>

#include "compute/maths/tile.hpp"
#include "image/remap_table.hpp"

namespace stereoscope {

/// A remap table prepared for the engines: made safe, cut into tiles, and shrunk to an eighth
/// wherever it is smooth.
struct RemapPlan {
  /// How far a curve may stray from the table, in pixels.
  static constexpr float tolerance = 0.002F;

  RemapPlan(RemapTable source_table, Size source_size);

  RemapTable table;  ///< Every entry finite, and at most one pixel outside the source.
  Size source;
  Size grid;                        ///< Tiles across and down.
  std::vector<Tile> tiles;          ///< Row by row.
  std::vector<ColumnCurve> curves;  ///< `tile_width` for each tile.

  bool all_smooth = true;
  bool all_cached = true;
  int most_cached_pixels = 0;
  int most_cached_samples = 0;
};

}  // namespace stereoscope
