#include "image/orientation.hpp"

#include <utility>

namespace stereoscope {
namespace {

bool is_sideways(Rotation rotation) {
  return rotation == Rotation::quarter || rotation == Rotation::three_quarters;
}

void reverse_positions(std::vector<float>& positions, int length) {
  for (float& position : positions) position = static_cast<float>(length - 1) - position;
}

}  // namespace

Size Orientation::upright_size(Size stored) const {
  return is_sideways(rotation) ? Size{stored.height, stored.width} : stored;
}

RemapTable Orientation::fold_into(RemapTable table, Size stored) const {
  if (is_sideways(rotation)) std::swap(table.x, table.y);
  const bool turn_reverses_x = rotation == Rotation::half || rotation == Rotation::three_quarters;
  const bool turn_reverses_y = rotation == Rotation::half || rotation == Rotation::quarter;
  if (turn_reverses_x != (flip == Flip::horizontal || flip == Flip::both)) {
    reverse_positions(table.x, stored.width);
  }
  if (turn_reverses_y != (flip == Flip::vertical || flip == Flip::both)) {
    reverse_positions(table.y, stored.height);
  }
  return table;
}

}  // namespace stereoscope
