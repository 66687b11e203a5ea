#pragma once

#include "base/names.hpp"
#include "image/remap_table.hpp"

namespace stereoscope {

enum class Flip { none, horizontal, vertical, both };
constexpr Names<4> enum_names(Flip /*tag*/) { return {"none", "horizontal", "vertical", "both"}; }

/// Clockwise.
enum class Rotation { none, quarter, half, three_quarters };
constexpr Names<4> enum_names(Rotation /*tag*/) { return {"0", "90", "180", "270"}; }

/// What makes a stored frame upright: first the flip, then the rotation.
struct Orientation {
  Flip flip = Flip::none;
  Rotation rotation = Rotation::none;

  [[nodiscard]] Size upright_size(Size stored) const;
  /// Makes a table that samples the upright frame sample the stored one, so turning costs nothing.
  [[nodiscard]] RemapTable fold_into(RemapTable table, Size stored) const;
};

}  // namespace stereoscope
