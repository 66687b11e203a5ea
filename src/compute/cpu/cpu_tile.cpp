// Plain loops, shaped for the compiler's vectoriser: a tile's source box is demosaiced once into
// the cache, then interpolated a row at a time.
#include "compute/cpu/cpu_tile.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <limits>
#include <vector>

#include "compute/cpu/vectorised.hpp"

namespace stereoscope {
namespace {

// Beyond this, demosaicing four pixels for each output pixel is less work than the whole box.
constexpr int largest_box = 32 * tile_width * tile_height;
// Rows are demosaiced in whole vectors, which is faster than finishing them pixel by pixel.
constexpr int vector_lanes = 8;

using Pixel = float __attribute__((vector_size(16)));
template <typename Value>
using TileRow = std::array<Value, tile_width>;

/// A tile's source box, demosaiced.
struct Box {
  std::vector<float> samples;
  std::vector<float> colours;  ///< Four floats a pixel.
  std::vector<int> indices;    ///< One row's reds, greens and blues, as places in a curve table.
  int pitch = 0;               ///< Pixels from row to row.

  [[nodiscard]] int sample_pitch() const { return pitch + 2 * demosaic_reach; }
  float* sample_row(int row) { return samples.data() + std::ptrdiff_t{row} * sample_pitch(); }
  float* colour(int column, int row) {
    return colours.data() + 4 * std::ptrdiff_t{row * pitch + column};
  }

  void fit(const Tile& tile) {
    pitch = divide_up(tile.width, vector_lanes) * vector_lanes;
    samples.resize(std::max(samples.size(), Size{sample_pitch(), tile.sample_rows()}.area()));
    indices.resize(std::max(indices.size(), Size{pitch, 3}.area()));
    colours.resize(std::max(colours.size(), 4 * Size{pitch, tile.height}.area()));
  }
};

void store(const Rgb& colour, float* out) {
  out[0] = colour.red;
  out[1] = colour.green;
  out[2] = colour.blue;
  out[3] = 1;
}

/// One row of a box. Its fields are copies, so that the compiler knows that nothing changes them.
struct RowWork {
  const float* __restrict samples;
  std::ptrdiff_t sample_pitch;
  const float* __restrict differences;
  std::ptrdiff_t difference_pitch;
  int red_parity;
  int count;
  Tone tone;
  const float* __restrict curve;
  int* __restrict indices;
};

enum class ToneMode { none, computed, looked_up };

template <Demosaic Method, bool InRedRow, ToneMode How>
void demosaic_row(const RowWork row, float* __restrict out) {
#pragma GCC ivdep
  for (int x = 0; x < row.count; ++x) {
    const auto at = [&](int dx, int dy) { return row.samples[dy * row.sample_pitch + x + dx]; };
    const auto difference = [&](int dx, int dy) {
      return row.differences[dy * row.difference_pitch + x + dx];
    };
    const Rgb colour = demosaic<Method>(at, difference, (x & 1) == row.red_parity, InRedRow);
    if constexpr (How == ToneMode::looked_up) {
      const Rgb light = row.tone.mix(colour);
      row.indices[x] = CurveTable::index_of(light.red);
      row.indices[x + row.count] = CurveTable::index_of(light.green);
      row.indices[x + 2 * row.count] = CurveTable::index_of(light.blue);
    } else {
      store(How == ToneMode::computed ? row.tone.apply(colour) : colour,
            out + 4 * std::ptrdiff_t{x});
    }
  }
  if constexpr (How != ToneMode::looked_up) return;
  for (int x = 0; x < row.count; ++x) {
    const Pixel pixel{row.curve[row.indices[x]], row.curve[row.indices[x + row.count]],
                      row.curve[row.indices[x + 2 * row.count]], 1};
    std::memcpy(out + 4 * std::ptrdiff_t{x}, &pixel, sizeof pixel);
  }
}

template <Demosaic Method, ToneMode How>
void fill_row(const CpuJob& job, const Tile& tile, int row, Box& box) {
  const RawFormat& format = job.source.raw.format;
  const DifferencePlane plane(format.size);
  const float* differences = job.source.differences;
  const RowWork work{
      box.sample_row(row + demosaic_reach) + demosaic_reach,
      box.sample_pitch(),
      differences != nullptr ? differences + plane.index(tile.left, tile.top + row) : nullptr,
      plane.pitch(),
      red_column(format.pattern),
      box.pitch,
      job.tone,
      job.curve != nullptr ? job.curve->values() : nullptr,
      box.indices.data()};
  if (format.pattern == Pattern::rgb) {
    for (int x = 0; x < tile.width; ++x) {
      const Rgb colour =
          source_colour<Demosaic::bilinear>(job.source, tile.left + x, tile.top + row);
      store(How != ToneMode::none ? work.tone.apply(colour) : colour, box.colour(x, row));
    }
  } else if (format.pattern == Pattern::mono) {
    for (int x = 0; x < work.count; ++x) {
      const float grey =
          How != ToneMode::none ? work.tone.encode(work.samples[x]) : work.samples[x];
      store({grey, grey, grey}, box.colour(x, row));
    }
  } else if ((row & 1) == red_row(format.pattern)) {
    demosaic_row<Method, true, How>(work, box.colour(0, row));
  } else {
    demosaic_row<Method, false, How>(work, box.colour(0, row));
  }
}

template <Demosaic Method>
void fill_box(const CpuJob& job, const Tile& tile, Box& box) {
  const SampleReader& source = job.source;
  box.fit(tile);
  if (source.raw.format.pattern != Pattern::rgb) {
    for (int row = 0; row < tile.sample_rows(); ++row) {
      load_samples(source, tile.left - demosaic_reach, tile.top - demosaic_reach + row,
                   tile.sample_columns(), box.sample_row(row));
    }
  }
  for (int row = 0; row < tile.height; ++row) {
    if (!job.tone.active) {
      fill_row<Method, ToneMode::none>(job, tile, row, box);
    } else if (job.curve != nullptr) {
      fill_row<Method, ToneMode::looked_up>(job, tile, row, box);
    } else {
      fill_row<Method, ToneMode::computed>(job, tile, row, box);
    }
    const int y = tile.top + row;
    if (source.contains(tile.left, y) && source.contains(tile.left + tile.width - 1, y)) continue;
    for (int x = 0; x < tile.width; ++x) {
      if (!source.contains(tile.left + x, y)) store({0, 0, 0}, box.colour(x, row));
    }
  }
}

/// The source positions of one row of a tile at a time.
class Positions {
 public:
  Positions(const RemapPlan& plan, std::size_t tile_index, int left, int top, int columns)
      : plan_(plan),
        smooth_(plan.tiles[tile_index].smooth != 0),
        left_(left),
        top_(top),
        columns_(columns) {
    for (std::size_t i = 0; i < tile_width; ++i) {
      const ColumnCurve& curve = plan.curves[tile_index * tile_width + i];
      x_terms_.set(i, curve.x);
      y_terms_.set(i, curve.y);
    }
  }

  void get(int row, TileRow<float>& x, TileRow<float>& y) const {
    if (smooth_) {
      x_terms_.evaluate(row, plan_.source.width, x);
      y_terms_.evaluate(row, plan_.source.height, y);
    } else {
      const std::size_t start = plan_.table.index(left_, top_ + row);
      std::copy_n(&plan_.table.x[start], columns_, x.begin());
      std::copy_n(&plan_.table.y[start], columns_, y.begin());
    }
  }

 private:
  struct Terms {
    TileRow<float> c0, c1, c2, c3;

    void set(std::size_t i, const Cubic& cubic) {
      c0[i] = cubic.c0;
      c1[i] = cubic.c1;
      c2[i] = cubic.c2;
      c3[i] = cubic.c3;
    }
    void evaluate(int row, int length, TileRow<float>& out) const {
      for (std::size_t i = 0; i < tile_width; ++i) {
        out[i] = clamp_position(Cubic{c0[i], c1[i], c2[i], c3[i]}.at(static_cast<float>(row)),
                                static_cast<float>(length));
      }
    }
  };

  const RemapPlan& plan_;
  bool smooth_;
  int left_;
  int top_;
  int columns_;
  Terms x_terms_{};
  Terms y_terms_{};
};

Pixel load_pixel(const float* colour) {
  Pixel pixel;
  std::memcpy(&pixel, colour, sizeof pixel);
  return pixel;
}

void interpolate_row(const Tile& tile, const Box& box, TileRow<float>& x, TileRow<float>& y,
                     std::size_t columns, float* __restrict out) {
  TileRow<int> offsets;
  for (std::size_t i = 0; i < tile_width; ++i) {
    x[i] -= static_cast<float>(tile.left);
    y[i] -= static_cast<float>(tile.top);
    const int column = static_cast<int>(x[i]);
    const int row = static_cast<int>(y[i]);
    x[i] -= static_cast<float>(column);
    y[i] -= static_cast<float>(row);
    offsets[i] = 4 * (row * box.pitch + column);
  }
  const float* upper = box.colours.data();
  const float* lower = upper + 4 * std::ptrdiff_t{box.pitch};
  for (std::size_t i = 0; i < columns; ++i) {
    const int offset = offsets[i];
    Pixel left = load_pixel(upper + offset);
    Pixel right = load_pixel(upper + offset + 4);
    left += y[i] * (load_pixel(lower + offset) - left);
    right += y[i] * (load_pixel(lower + offset + 4) - right);
    const Pixel blend = left + x[i] * (right - left);
    std::memcpy(out + 4 * i, &blend, sizeof blend);
  }
}

template <typename Channel>
void quantise(const float* __restrict colours, std::size_t columns, std::uint8_t* out) {
  constexpr float white = std::numeric_limits<Channel>::max();
  std::array<Channel, 4 * std::size_t{tile_width}> channels;
  for (std::size_t i = 0; i < channels.size(); ++i) {
    // NOLINTNEXTLINE(bugprone-incorrect-roundings): never negative, and lround does not vectorise
    channels[i] = static_cast<Channel>(static_cast<int>(colours[i] * white + 0.5F));
  }
  std::memcpy(out, channels.data(), 4 * columns * sizeof(Channel));
}

template <Demosaic Method>
void render_with(const CpuJob& job, int tile_column, int tile_row, Box& box) {
  const RemapPlan& plan = *job.plan;
  const std::size_t index =
      Size{plan.grid.width, tile_row}.area() + static_cast<std::size_t>(tile_column);
  const Tile& tile = plan.tiles[index];
  const ImageFormat output = job.surface.format;
  const int left = tile_column * tile_width;
  const int top = tile_row * tile_height;
  const int width = std::min(tile_width, output.size.width - left);
  const auto columns = static_cast<std::size_t>(width);

  const bool boxed = tile.width * tile.height <= largest_box;
  if (boxed) fill_box<Method>(job, tile, box);
  const Positions positions(plan, index, left, top, width);
  std::array<float, 4 * std::size_t{tile_width}> colours{};
  TileRow<float> x{};
  TileRow<float> y{};
  for (int row = 0; row < std::min(tile_height, output.size.height - top); ++row) {
    positions.get(row, x, y);
    if (boxed) {
      interpolate_row(tile, box, x, y, columns, colours.data());
    } else {
      for (std::size_t i = 0; i < columns; ++i) {
        store(interpolated_colour<Method>(job.source, job.tone, x[i], y[i]), &colours[4 * i]);
      }
    }
    std::uint8_t* out = job.surface.rows + plan.table.index(left, top + row) * output.pixel_bytes();
    if (output.depth == 8) {
      quantise<std::uint8_t>(colours.data(), columns, out);
    } else {
      quantise<std::uint16_t>(colours.data(), columns, out);
    }
  }
}

STEREOSCOPE_VECTORISED void render_vectorised(const CpuJob& job, int tile_column, int tile_row,
                                              Box& box) {
  with_method(job.demosaic, [&](auto method) {
    render_with<decltype(method)::value>(job, tile_column, tile_row, box);
  });
}

STEREOSCOPE_VECTORISED void load_row(const SampleReader& source, int left, int y, int count,
                                     float* __restrict out) {
  const RawFormat& format = source.raw.format;
  const std::uint8_t* __restrict row = source.raw.row(mirror(y, format.size.height));
  const int begin = std::clamp(-left, 0, count);
  const int end = std::clamp(format.size.width - left, begin, count);
  const SampleReader reader = source;
  const RowScales scales = source.row_scales(y);
  const auto load_inside = [&](int bits, Packing packing) {
    for (int i = begin; i < end; ++i) {
      out[i] = reader.normalise(read_sample(row, left + i, bits, packing),
                                (i & 1) == 0 ? scales.even : scales.odd);
    }
  };
  // Constant arguments let the common layouts vectorise.
  if (format.bits == 8) {
    load_inside(8, Packing::none);
  } else if (format.packing == Packing::none) {
    load_inside(16, Packing::none);
  } else {
    load_inside(format.bits, format.packing);
  }
  for (int i = 0; i < begin; ++i) out[i] = source.at(left + i, y);
  for (int i = end; i < count; ++i) out[i] = source.at(left + i, y);
}

}  // namespace

// GCC would export a vectorised function from the library, whatever its visibility.
void load_samples(const SampleReader& source, int left, int y, int count, float* out) {
  load_row(source, left, y, count, out);
}

void render_tile(const CpuJob& job, int tile_column, int tile_row) {
  thread_local Box box;
  render_vectorised(job, tile_column, tile_row, box);
}

}  // namespace stereoscope
