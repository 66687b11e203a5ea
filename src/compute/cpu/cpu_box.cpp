// Plain loops, shaped for the compiler's vectoriser.
#include "compute/cpu/cpu_box.hpp"

#include <algorithm>
#include <cstring>
#include <memory>

#include "compute/cpu/cpu_avx2.hpp"
#include "compute/cpu/vectorised.hpp"

namespace stereoscope {
namespace {

// Rows are worked in whole vectors, which is faster than finishing them pixel by pixel.
constexpr int vector_lanes = 8;
constexpr int samples_at_once = 32;

/// `rows` rows of `count` samples from (`left`, `top`), `pitch` floats apart. `left` is even.
struct SampleArea {
  int left, top, count, rows;
  std::ptrdiff_t pitch;
};

/// Constant `bits` and `packing` let the common layouts vectorise. `Neutral` is for 8 bits with no
/// levels or gains.
template <bool Neutral>
void load_rows(const SampleReader reader, const SampleArea area, int bits, Packing packing,
               float* __restrict out) {
  const Size size = reader.raw.format.size;
  const int begin = std::clamp(-area.left, 0, area.count);
  const int inside = std::clamp(size.width - area.left - begin, 0, area.count - begin) & ~1;
  const int end = inside >= samples_at_once ? begin + inside : begin;
  // The next tiles read on along these rows, which are too many for the processor to follow.
  const int ahead = std::clamp(area.left + 2 * area.count, 0, size.width - 1) *
                    (bits == 8 || is_packed(packing) ? bits : 16) / 8;
  for (int y = area.top; y < area.top + area.rows; ++y, out += area.pitch) {
    const std::uint8_t* __restrict row = reader.raw.row(mirror(y, size.height));
    prefetch(row + ahead);
    const RowScales scales = reader.row_scales(y);
    for (int next = begin; next < end; next += samples_at_once) {
      const int first = std::min(next, end - samples_at_once);
      for (int i = 0; i < samples_at_once; ++i) {
        const int sample = read_sample(row, area.left + first + i, bits, packing);
        out[first + i] = Neutral
                             ? static_cast<float>(sample) * neutral_scale
                             : reader.normalise(sample, (i & 1) == 0 ? scales.even : scales.odd);
      }
    }
    for (int i = 0; i < begin; ++i) out[i] = reader.at(area.left + i, y);
    for (int i = end; i < area.count; ++i) out[i] = reader.at(area.left + i, y);
  }
}

void load_area(const SampleReader& source, const SampleArea& area, float* out) {
  const RawFormat& format = source.raw.format;
  if (source.neutral_bytes()) return load_rows<true>(source, area, 8, Packing::none, out);
  if (format.bits == 8) return load_rows<false>(source, area, 8, Packing::none, out);
  if (format.packing == Packing::none)
    return load_rows<false>(source, area, 16, Packing::none, out);
  load_rows<false>(source, area, format.bits, format.packing, out);
}

/// Two rows of a box. Its fields are copies, so that the compiler knows that nothing changes them.
struct RowPair {
  const float* __restrict samples;  ///< At the upper row's first pixel.
  std::ptrdiff_t sample_pitch;
  const float* __restrict differences;
  std::ptrdiff_t difference_pitch;
  int columns;
};

// Between the steps, two rows are planes: all their reds, then their greens, then their blues.

void store_in_planes(const Rgb& colour, std::ptrdiff_t count, float* red) {
  red[0] = colour.red;
  red[count] = colour.green;
  red[2 * count] = colour.blue;
}

template <Demosaic Method, bool InRedRow>
void demosaic_row(const RowPair rows, int y, int red_parity, float* __restrict planes) {
  const std::ptrdiff_t columns = rows.columns & -vector_lanes;
  STEREOSCOPE_INDEPENDENT
  STEREOSCOPE_UNROLL(3)
  for (int x = 0; x < columns; ++x) {
    const auto at = [&](int dx, int dy) {
      return rows.samples[(y + dy) * rows.sample_pitch + x + dx];
    };
    const auto difference = [&](int dx, int dy) {
      return rows.differences[(y + dy) * rows.difference_pitch + x + dx];
    };
    store_in_planes(demosaic<Method>(at, difference, (x & 1) == red_parity, InRedRow), 2 * columns,
                    planes + y * columns + x);
  }
}

void demosaic_rows(const RowPair& rows, Pattern pattern, Demosaic chosen, float* planes) {
  with_method(chosen, [&](auto method) {
    constexpr Demosaic fixed = decltype(method)::value;
    demosaic_row<fixed, true>(rows, red_row(pattern), red_column(pattern), planes);
    demosaic_row<fixed, false>(rows, 1 - red_row(pattern), red_column(pattern), planes);
  });
}

void copy_grey_rows(const RowPair rows, const Tone tone, float* __restrict planes) {
  const std::ptrdiff_t columns = rows.columns & -vector_lanes;
  for (int y = 0; y < 2; ++y) {
    STEREOSCOPE_INDEPENDENT
    for (int x = 0; x < columns; ++x) {
      const float light = rows.samples[y * rows.sample_pitch + x];
      const float grey = tone.active ? tone.encode(light) : light;
      store_in_planes({grey, grey, grey}, 2 * columns, planes + y * columns + x);
    }
  }
}

void copy_colour_rows(const SampleReader source, int left, int top, std::ptrdiff_t columns,
                      float* __restrict planes) {
  for (int y = 0; y < 2; ++y) {
    for (int x = 0; x < columns; ++x) {
      const bool inside = source.contains(left + x, top + y);
      store_in_planes(inside ? source.pixel(left + x, top + y) : Rgb{}, 2 * columns,
                      planes + y * columns + x);
    }
  }
}

void apply_tone(const Tone tone, std::ptrdiff_t count, float* planes) {
  STEREOSCOPE_INDEPENDENT
  for (std::ptrdiff_t i = 0; i < count; ++i) {
    store_in_planes(tone.apply({planes[i], planes[count + i], planes[2 * count + i]}), count,
                    planes + i);
  }
}

/// `indices` has room for three planes.
void look_up_tone(const Tone tone, const float* __restrict curve, const float* __restrict planes,
                  std::ptrdiff_t count, int* __restrict indices, float* __restrict out) {
  STEREOSCOPE_INDEPENDENT
  for (std::ptrdiff_t i = 0; i < (count & -vector_lanes); ++i) {
    const Rgb light = tone.mix_unclamped({planes[i], planes[count + i], planes[2 * count + i]});
    indices[i] = CurveTable::index_of(light.red);
    indices[count + i] = CurveTable::index_of(light.green);
    indices[2 * count + i] = CurveTable::index_of(light.blue);
  }
  STEREOSCOPE_UNROLL(4)
  for (std::ptrdiff_t i = 0; i < count; ++i) {
    const FloatPixel pixel{curve[indices[i]], curve[indices[count + i]],
                           curve[indices[2 * count + i]], 1};
    std::memcpy(out + 4 * i, &pixel, sizeof pixel);
  }
}

void interleave(const float* __restrict planes, std::ptrdiff_t count, float* __restrict out) {
  if (avx2::interleave(planes, count, out)) return;
  for (std::ptrdiff_t i = 0; i < count; ++i)
    store_pixel({planes[i], planes[count + i], planes[2 * count + i]}, out + 4 * i);
}

void blacken_outside(const SampleReader& source, const Tile& tile, int pitch, float* out) {
  for (int y = tile.top; y < tile.top + tile.height; ++y, out += pitch) {
    if (source.contains(tile.left, y) && source.contains(tile.left + tile.width - 1, y)) continue;
    for (int x = 0; x < tile.width; ++x) {
      if (!source.contains(tile.left + x, y)) store_pixel({0, 0, 0}, out + 4 * std::ptrdiff_t{x});
    }
  }
}

/// Grows `memory`, and gives a part of it that begins a cache line.
float* aligned_room(std::vector<float>& memory, std::size_t floats) {
  memory.resize(std::max(memory.size(), floats + cache_line));
  void* start = memory.data();
  std::size_t space = memory.size() * sizeof(float);
  return static_cast<float*>(std::align(cache_line, floats * sizeof(float), start, space));
}

}  // namespace

void SourceBox::fill(const CpuJob& job, const Tile& tile) {
  const SampleReader& source = job.source;
  const Pattern pattern = source.raw.format.pattern;
  columns_ = divide_up(tile.width, vector_lanes) * vector_lanes;
  const std::ptrdiff_t count = 2 * std::ptrdiff_t{columns_};
  const std::ptrdiff_t sample_pitch = columns_ + vector_lanes;
  const std::ptrdiff_t colour_count = std::ptrdiff_t{pitch()} * tile.height;
  colours_ =
      aligned_room(memory_, colour_count + 3 * count + sample_pitch * (tile.sample_rows() + 1));
  indices_.resize(std::max<std::size_t>(indices_.size(), 3 * count));
  float* planes = colours_ + colour_count;
  // Placed so that each row's first pixel begins a vector.
  float* samples = planes + 3 * count + vector_lanes;
  if (pattern != Pattern::rgb) {
    // Only Malvar reads two rows away.
    const int unread = job.demosaic == Demosaic::malvar ? 0 : 1;
    vectorised<load_area>(
        source,
        SampleArea{tile.left - demosaic_reach, tile.top - demosaic_reach + unread,
                   tile.sample_columns(), tile.sample_rows() - 2 * unread, sample_pitch},
        samples - demosaic_reach + unread * sample_pitch);
  }

  const DifferencePlane plane(source.raw.format.size);
  const bool toned = job.tone.active && pattern != Pattern::mono;
  for (int y = 0; y < tile.height; y += 2) {
    const RowPair rows{samples + (y + demosaic_reach) * sample_pitch, sample_pitch,
                       source.differences != nullptr
                           ? source.differences + plane.index(tile.left, tile.top + y)
                           : nullptr,
                       plane.pitch(), columns_};
    if (pattern == Pattern::rgb) {
      vectorised<copy_colour_rows>(source, tile.left, tile.top + y, columns_, planes);
    } else if (pattern == Pattern::mono) {
      vectorised<copy_grey_rows>(rows, job.tone, planes);
    } else {
      vectorised<demosaic_rows>(rows, pattern, job.demosaic, planes);
    }
    float* out = colours_ + std::ptrdiff_t{y} * pitch();
    if (toned && job.curve != nullptr && pattern != Pattern::rgb) {
      vectorised<look_up_tone>(job.tone, job.curve->values(), planes, count, indices_.data(), out);
      continue;
    }
    if (toned) vectorised<apply_tone>(job.tone, count, planes);
    interleave(planes, count, out);
  }
  blacken_outside(source, tile, pitch(), colours_);
}

// GCC would export a vectorised function from the library, whatever its visibility.
void load_samples(const SampleReader& source, int left, int y, int count, float* out) {
  vectorised<load_area>(source, SampleArea{left, y, count, 1, 0}, out);
}

}  // namespace stereoscope
