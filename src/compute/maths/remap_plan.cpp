#include "compute/maths/remap_plan.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <span>
#include <utility>

namespace stereoscope {
namespace {

/// The cubic through four rows of a column, spread to keep the error even.
Cubic fit_cubic(const float* column, std::size_t row_step, int rows) {
  const int last = rows - 1;
  const std::array<int, 4> nodes =
      rows > 4 ? std::array{0, last / 4, last - last / 4, last} : std::array{0, 1, 2, 3};
  const std::size_t count = std::min(nodes.size(), static_cast<std::size_t>(rows));
  std::array<double, 4> c{};
  for (std::size_t i = 0; i < count; ++i) {
    c[i] = column[static_cast<std::size_t>(nodes[i]) * row_step];
  }
  // Newton's divided differences, then multiplied out into powers of the row.
  for (std::size_t order = 1; order < count; ++order) {
    for (std::size_t i = count - 1; i >= order; --i) {
      c[i] = (c[i] - c[i - 1]) / (nodes[i] - nodes[i - order]);
    }
  }
  for (std::size_t node = 3; node-- > 0;) {
    for (std::size_t i = node; i < 3; ++i) c[i] -= nodes[node] * c[i + 1];
  }
  // Wild entries must not leave infinities, which would give NaN on some GPUs and not on others.
  const auto narrow = [](double value) {
    return std::abs(value) < 1e9 ? static_cast<float>(value) : 0.0F;
  };
  return {narrow(c[0]), narrow(c[1]), narrow(c[2]), narrow(c[3])};
}

/// One coordinate of one tile.
struct AxisFit {
  float lowest = std::numeric_limits<float>::max();
  float highest = std::numeric_limits<float>::lowest();
  bool smooth = true;

  /// Fits a column, and clamps its entries in place.
  Cubic add_column(float* column, std::size_t row_step, int rows, int source_length) {
    const auto length = static_cast<float>(source_length);
    const Cubic curve = fit_cubic(column, row_step, rows);
    for (int row = 0; row < rows; ++row) {
      float& entry = column[static_cast<std::size_t>(row) * row_step];
      entry = clamp_position(entry, length);
      const float fitted = clamp_position(curve.at(static_cast<float>(row)), length);
      smooth = smooth && std::abs(fitted - entry) <= RemapPlan::tolerance;
      lowest = std::min(lowest, entry);
      highest = std::max(highest, entry);
    }
    return curve;
  }

  // The margin covers the tolerance, and rounding that differs from one processor to another.
  static constexpr float margin = 1.0F / 64;
  [[nodiscard]] int first() const { return static_cast<int>(std::floor(lowest - margin)); }
  [[nodiscard]] int end() const { return static_cast<int>(std::floor(highest + margin)) + 2; }
};

Tile plan_tile(RemapTable& table, Size source, int left, int top, std::span<ColumnCurve> curves) {
  const auto row_step = static_cast<std::size_t>(table.size.width);
  const int columns = std::min(tile_width, table.size.width - left);
  const int rows = std::min(tile_height, table.size.height - top);
  AxisFit x;
  AxisFit y;
  for (int column = 0; column < columns; ++column) {
    const std::size_t start = table.index(left + column, top);
    curves[static_cast<std::size_t>(column)] = {
        x.add_column(&table.x[start], row_step, rows, source.width),
        y.add_column(&table.y[start], row_step, rows, source.height)};
  }
  Tile tile{};
  tile.left = ((x.first() - demosaic_reach) & ~3) + demosaic_reach;
  tile.top = y.first() & ~1;
  tile.width = divide_up(x.end() - tile.left, 4) * 4;
  tile.height = divide_up(y.end() - tile.top, 2) * 2;
  tile.smooth = static_cast<int>(x.smooth && y.smooth);
  tile.cached =
      static_cast<int>(tile.width * tile.height <= Tile::max_cached_pixels &&
                       tile.sample_columns() * tile.sample_rows() <= Tile::max_cached_samples);
  return tile;
}

}  // namespace

RemapPlan::RemapPlan(RemapTable source_table, Size source_size)
    : table(std::move(source_table)),
      source(source_size),
      grid{divide_up(table.size.width, tile_width), divide_up(table.size.height, tile_height)},
      curves(grid.area() * tile_width) {
  for (int top = 0; top < table.size.height; top += tile_height) {
    for (int left = 0; left < table.size.width; left += tile_width) {
      const Tile tile = plan_tile(table, source, left, top,
                                  std::span(curves).subspan(tiles.size() * tile_width, tile_width));
      tiles.push_back(tile);
      all_smooth = all_smooth && tile.smooth != 0;
      all_cached = all_cached && tile.cached != 0;
      if (tile.cached == 0) continue;
      most_cached_pixels = std::max(most_cached_pixels, tile.width * tile.height);
      most_cached_samples =
          std::max(most_cached_samples, tile.sample_columns() * tile.sample_rows());
    }
  }
}

}  // namespace stereoscope
