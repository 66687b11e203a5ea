// A tile's source box is demosaiced once into the cache, then interpolated a row at a time.
#include "compute/cpu/cpu_tile.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "compute/cpu/cpu_blend.hpp"
#include "compute/cpu/cpu_box.hpp"
#include "compute/cpu/vectorised.hpp"
#include "os/per_thread.hpp"

namespace stereoscope {
namespace {

// Beyond this, demosaicing four pixels for each output pixel is less work than the whole box.
constexpr int largest_box = 32 * tile_width * tile_height;

bool is_inside(const Tile& tile, Size source) {
  return tile.left >= 0 && tile.top >= 0 && tile.left + tile.width <= source.width &&
         tile.top + tile.height <= source.height;
}

/// The source positions of one row of a tile at a time. Past the picture's edge, the last repeats.
class Positions {
 public:
  Positions(const RemapPlan& plan, std::size_t tile_index, int left, int top, std::size_t columns)
      : plan_(plan),
        smooth_(plan.tiles[tile_index].smooth != 0),
        inside_(is_inside(plan.tiles[tile_index], plan.source)),
        left_(left),
        top_(top),
        columns_(columns) {
    const ColumnCurve* curves = &plan.curves[tile_index * tile_width];
    x_terms_.fill(curves, &ColumnCurve::x, columns);
    y_terms_.fill(curves, &ColumnCurve::y, columns);
  }

  /// Calls `visit(column, x, y)` for each column of the tile.
  template <typename Visit>
  void for_row(int row, const Visit& visit) const {
    if (!smooth_) {
      const std::size_t start = plan_.table.index(left_, top_ + row);
      TileRow<float> x;
      TileRow<float> y;
      std::fill(std::copy_n(&plan_.table.x[start], columns_, x.begin()), x.end(),
                plan_.table.x[start + columns_ - 1]);
      std::fill(std::copy_n(&plan_.table.y[start], columns_, y.begin()), y.end(),
                plan_.table.y[start + columns_ - 1]);
      for (std::size_t i = 0; i < tile_width; ++i) visit(i, x[i], y[i]);
      return;
    }
    const auto down = static_cast<float>(row);
    if (inside_) {
      STEREOSCOPE_UNROLL(8)
      for (std::size_t i = 0; i < tile_width; ++i)
        visit(i, x_terms_.at(i, down), y_terms_.at(i, down));
      return;
    }
    const auto width = static_cast<float>(plan_.source.width);
    const auto height = static_cast<float>(plan_.source.height);
    for (std::size_t i = 0; i < tile_width; ++i) {
      visit(i, clamp_position(x_terms_.at(i, down), width),
            clamp_position(y_terms_.at(i, down), height));
    }
  }

 private:
  struct alignas(32) Terms {
    TileRow<float> c0, c1, c2, c3;

    void fill(const ColumnCurve* __restrict curves, Cubic ColumnCurve::*axis, std::size_t columns) {
      // Whole rows, and then the few exceptions, so that this vectorises.
      for (std::size_t i = 0; i < tile_width; ++i) set(i, curves[i].*axis);
      for (std::size_t i = columns; i < tile_width; ++i) set(i, curves[columns - 1].*axis);
    }
    void set(std::size_t i, const Cubic& cubic) {
      c0[i] = cubic.c0;
      c1[i] = cubic.c1;
      c2[i] = cubic.c2;
      c3[i] = cubic.c3;
    }
    [[nodiscard]] float at(std::size_t i, float row) const {
      return Cubic{c0[i], c1[i], c2[i], c3[i]}.at(row);
    }
  };

  Terms x_terms_;
  Terms y_terms_;
  const RemapPlan& plan_;
  bool smooth_;
  bool inside_;
  int left_;
  int top_;
  std::size_t columns_;
};

void find_taps(const Positions& positions, int row, const Tile& tile, int pitch,
               Taps& __restrict taps) {
  const auto left = static_cast<float>(tile.left);
  const auto top = static_cast<float>(tile.top);
  positions.for_row(row, [&](std::size_t i, float x, float y) {
    const int across = static_cast<int>(x - left);
    const int down = static_cast<int>(y - top);
    taps.rightward[i] = x - left - static_cast<float>(across);
    taps.downward[i] = y - top - static_cast<float>(down);
    taps.offsets[i] = down * pitch + 4 * across;
  });
}

void render_row_with_no_box(const CpuJob& job, const Positions& positions, int row,
                            std::uint8_t* out) {
  TileRow<std::array<float, 2>> places;
  positions.for_row(row, [&](std::size_t i, float x, float y) { places[i] = {x, y}; });
  std::array<float, 4 * std::size_t{tile_width}> colours;
  with_method(job.demosaic, [&](auto method) {
    for (std::size_t i = 0; i < tile_width; ++i) {
      const auto [x, y] = places[i];
      store_pixel(interpolated_colour<decltype(method)::value>(job.source, job.tone, x, y),
                  &colours[4 * i]);
    }
  });
  quantise_row(colours.data(), job.surface.format.depth, out);
}

}  // namespace

void render_tile(const CpuJob& job, int tile_column, int tile_row) {
  const RemapPlan& plan = *job.plan;
  const std::size_t index =
      Size{plan.grid.width, tile_row}.area() + static_cast<std::size_t>(tile_column);
  const Tile& tile = plan.tiles[index];
  const ImageFormat output = job.surface.format;
  const int left = tile_column * tile_width;
  const int top = tile_row * tile_height;
  const auto columns = static_cast<std::size_t>(std::min(tile_width, output.size.width - left));
  const std::size_t bytes = columns * output.pixel_bytes();
  const bool has_neighbour = left + 2 * tile_width <= output.size.width;

  auto& box = of_this_thread<SourceBox>();
  const bool boxed = tile.width * tile.height <= largest_box;
  if (boxed) box.fill(job, tile);
  const Positions positions(plan, index, left, top, columns);
  Taps taps;
  std::array<std::uint8_t, 8 * std::size_t{tile_width}> whole_row;
  for (int row = 0; row < std::min(tile_height, output.size.height - top); ++row) {
    std::uint8_t* place =
        job.surface.rows + plan.table.index(left, top + row) * output.pixel_bytes();
    // The next tile's part of this row: the processor does not follow so many rows by itself.
    for (std::size_t byte = 0; has_neighbour && byte < bytes; byte += cache_line)
      prefetch<true>(place + bytes + byte);
    // And a cache line of its curves.
    if (has_neighbour)
      prefetch(&plan.curves[(index + 1) * tile_width + 2 * static_cast<std::size_t>(row)]);
    std::uint8_t* out = columns == tile_width ? place : whole_row.data();
    if (boxed) {
      vectorised<find_taps>(positions, row, tile, box.pitch(), taps);
      blend_row(box.colours(), box.pitch(), taps, output.depth, out);
    } else {
      vectorised<render_row_with_no_box>(job, positions, row, out);
    }
    if (out != place) std::memcpy(place, out, bytes);
  }
}

}  // namespace stereoscope
