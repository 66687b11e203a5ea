#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "io/calib/ready_tables.hpp"
#include "rig/geometry/view_shape.hpp"

namespace stereoscope {

Slope slope_of(const NumberAt& numbers, Size size) {
  const int step = std::max(1, std::min(size.width, size.height) / 16);
  const auto at = [&](int column, int row) {
    return numbers(static_cast<std::size_t>(row) * size.width + column);
  };
  // Each cell has a vote, as far corners may hold any number.
  int across = 0;
  int down = 0;
  for (int row = 0; row + step < size.height; row += step) {
    for (int column = 0; column + step < size.width; column += step) {
      const double sideways = std::abs(at(column + step, row) - at(column, row));
      const double downwards = std::abs(at(column, row + step) - at(column, row));
      if (sideways > downwards) ++across;
      if (downwards > sideways) ++down;
    }
  }
  if (across > 4 * down) return Slope::across;
  return down > 4 * across ? Slope::down : Slope::unclear;
}

void check_table(const RemapTable& table, std::string_view where) {
  const Slope x = slope_of([&](std::size_t i) { return table.x[i]; }, table.size);
  const Slope y = slope_of([&](std::size_t i) { return table.y[i]; }, table.size);
  if (x == Slope::unclear || y == Slope::unclear) return;
  if (x == y) {
    throw Error(
        "{} and the array after it are both {} tables. Give --maps left x, left y, right x and "
        "right y, in that order or by those names.",
        where, x == Slope::across ? 'x' : 'y');
  }
  const auto is_small = [](float value) { return !(std::abs(value) > 3); };
  if (std::min(table.size.width, table.size.height) >= 16 &&
      std::ranges::all_of(table.x, is_small) && std::ranges::all_of(table.y, is_small)) {
    throw Error(
        "{} looks normalised, to 0..1 or -1..1. Save the tables in pixels, as cv2.remap takes "
        "them.",
        where);
  }
}

bool is_for_frame_size(const RemapTable& table, Size frame) {
  const std::size_t middle = table.index(table.size.width / 2, table.size.height / 2);
  const auto off_centre = [&](Size source) {
    return std::hypot(table.x[middle] / static_cast<double>(source.width) - 0.5,
                      table.y[middle] / static_cast<double>(source.height) - 0.5);
  };
  const auto coverage = [&](Size source) {
    return valid_share(table, source) * measure_view(table, source).seen_share;
  };
  return off_centre(frame) < std::min(0.1, off_centre(table.size)) &&
         coverage(frame) > 1.2 * coverage(table.size);
}

}  // namespace stereoscope
