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

Size upright_size(const Orientation& orientation, Size stored) {
  return is_sideways(orientation.rotation) ? Size{stored.height, stored.width} : stored;
}

RemapTable fold_into(const Orientation& orientation, RemapTable table, Size stored) {
  const auto [flip, rotation] = orientation;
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
