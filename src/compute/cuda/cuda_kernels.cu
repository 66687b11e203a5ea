// A block renders one tile. A thread owns part of a column, so a warp reads and writes along rows.
#include <cuda_fp16.h>

#include "compute/cuda/cuda_kernels.hpp"

#include "compute/cuda/entry.cuh"

namespace stereoscope {
namespace {

using namespace tile_kernels;

constexpr int block_threads = tile_width * block_rows;
// As many as shared memory has room for.
constexpr int resident_blocks = 6;

struct alignas(8) HalfPixel {
  __half2 red_green;
  __half2 blue;
};

static_assert(sizeof(HalfPixel) == cached_pixel_bytes);

struct alignas(16) HalfPixelPair {
  HalfPixel left;
  HalfPixel right;
};

constexpr float two_to_23 = 8388608.0F;

__device__ int tile_index() { return blockIdx.y * gridDim.x + blockIdx.x; }

/// Shares a grid of at most 1024 cells among the block's threads.
template <typename Visit>
__device__ void for_each_cell(int columns, int rows, const Visit& visit) {
  const int reciprocal = __float2int_rz(__fdividef(1 << 20, columns)) + 1;
  for (int cell = threadIdx.y * tile_width + threadIdx.x; cell < columns * rows;
       cell += block_threads) {
    const int row = (cell * reciprocal) >> 20;
    visit(cell, cell - row * columns, row);
  }
}

/// Calls `render(x, y, source_x, source_y)` for each of this thread's output pixels. Positions in a
/// box that lies `Inside` the frame need no clamp.
template <bool Inside, typename Render>
__device__ void for_each_output(const KernelJob& job, const Tile& tile, const Render& render) {
  const Size output = job.surface.format.size;
  const int x = blockIdx.x * tile_width + threadIdx.x;
  const int first_row = threadIdx.y * rows_per_thread;
  const int top = blockIdx.y * tile_height + first_row;
  if (x >= output.width) return;
  const int rows = min(rows_per_thread, output.height - top);
  if (tile.smooth == 0) {
    for (int y = top; y < top + rows; ++y) {
      render(x, y, job.table_x[y * output.width + x], job.table_y[y * output.width + x]);
    }
    return;
  }
  const ColumnCurve curve = job.curves[tile_index() * tile_width + threadIdx.x];
  const Size source = job.source.raw.format.size;
  const auto render_row = [&](int row) {
    const float t = static_cast<float>(first_row) + row;
    render(x, top + row, Inside ? curve.x.at(t) : clamp_position(curve.x.at(t), source.width),
           Inside ? curve.y.at(t) : clamp_position(curve.y.at(t), source.height));
  };
  if (rows == rows_per_thread) {
#pragma unroll
    for (int row = 0; row < rows_per_thread; ++row) render_row(row);
  } else {
    for (int row = 0; row < rows; ++row) render_row(row);
  }
}

template <SurfaceKind Kind, typename Pixel>
__device__ void write_pixel(const Surface& surface, int x, int y, Pixel pixel) {
  if constexpr (Kind == SurfaceKind::cuda_array) {
    surf2Dwrite(pixel, surface.handle, x * static_cast<int>(sizeof(Pixel)), y);
  } else if constexpr (Kind == SurfaceKind::device_tiles) {
    reinterpret_cast<Pixel*>(
        surface.rows)[__ldg(surface.column_offsets + x) + __ldg(surface.row_offsets + y)] = pixel;
  } else {
    reinterpret_cast<Pixel*>(surface.rows)[y * surface.format.size.width + x] = pixel;
  }
}

/// Converts the bytes of `word` that `selector` picks, without the slow integer-to-float unit:
/// they become the low bits of 2^23, which is then taken away with the black level.
__device__ float normalise_bytes(unsigned word, unsigned selector, const SampleReader& source,
                                 float scale) {
  const float biased = __uint_as_float(__byte_perm(word, __float_as_uint(two_to_23), selector));
  if (biased > two_to_23 + source.last_unclipped) return 1;
  return __saturatef((biased - (two_to_23 + source.black)) * scale);
}

__device__ bool samples_are_inside(const SampleReader& source, const Tile& tile) {
  return source.contains(tile.left - demosaic_reach, tile.top - demosaic_reach) &&
         source.contains(tile.left + tile.width + demosaic_reach - 1,
                         tile.top + tile.height + demosaic_reach - 1);
}

__device__ void load_samples(const KernelJob& job, const Tile& tile, float4* samples) {
  const SampleReader& source = job.source;
  const RawFormat& format = source.raw.format;
  const int left = tile.left - demosaic_reach;
  const int top = tile.top - demosaic_reach;
  const int columns = tile.sample_columns() / 4;
  const unsigned stride = format.padded_stride;
  const auto load_bytes = [&](int x, int y) {
    const unsigned word =
        __ldg(reinterpret_cast<const unsigned*>(source.raw.data + (y * stride + x)));
    const RowScales scales = source.row_scales(y);
    return float4{normalise_bytes(word, 0x7440, source, scales.even),
                  normalise_bytes(word, 0x7441, source, scales.odd),
                  normalise_bytes(word, 0x7442, source, scales.even),
                  normalise_bytes(word, 0x7443, source, scales.odd)};
  };
  const auto load_words = [&](int x, int y) {
    const uint2 words =
        __ldg(reinterpret_cast<const uint2*>(source.raw.data + (y * stride + 2 * x)));
    const RowScales scales = source.row_scales(y);
    return float4{normalise_bytes(words.x, 0x7410, source, scales.even),
                  normalise_bytes(words.x, 0x7432, source, scales.odd),
                  normalise_bytes(words.y, 0x7410, source, scales.even),
                  normalise_bytes(words.y, 0x7432, source, scales.odd)};
  };
  const auto load_any = [&](int x, int y) {
    if (job.aligned && x >= 0 && x + 3 < format.size.width && format.packing == Packing::none) {
      const int row = mirror(y, format.size.height);
      return format.bits == 8 ? load_bytes(x, row) : load_words(x, row);
    }
    return float4{source.at(x, y), source.at(x + 1, y), source.at(x + 2, y), source.at(x + 3, y)};
  };
  const auto load_all = [&](const auto& load) {
    for_each_cell(columns, tile.sample_rows(), [&](int cell, int column, int row) {
      samples[cell] = load(left + 4 * column, top + row);
    });
  };
  if (job.aligned && samples_are_inside(source, tile) && format.bits == 8) {
    load_all(load_bytes);
  } else {
    load_all(load_any);
  }
}

__device__ HalfPixel to_half(const Rgb& colour) {
  return {__floats2half2_rn(colour.red, colour.green), __floats2half2_rn(colour.blue, 0)};
}

/// Each thread takes 2x2 pixels, whose neighbourhoods overlap and whose colours are known here.
template <Demosaic Method, Pattern Mosaic>
__device__ void demosaic_box(const KernelJob& job, const Tile& tile, const float2* samples,
                             HalfPixelPair* pixels) {
  const int columns = tile.width / 2;
  const int sample_pitch = tile.sample_columns() / 2;
  for_each_cell(columns, tile.height / 2, [&](int /*cell*/, int column, int row) {
    float window[6][6];
#pragma unroll
    for (int y = 0; y < 6; ++y) {
#pragma unroll
      for (int x = 0; x < 3; ++x) {
        const float2 two = samples[(2 * row + y) * sample_pitch + column + x];
        window[y][2 * x] = two.x;
        window[y][2 * x + 1] = two.y;
      }
    }
    const auto pixel = [&](int x, int y) {
      const auto at = [&](int dx, int dy) { return window[2 + y + dy][2 + x + dx]; };
      const auto difference = [&](int dx, int dy) {
        return job.source.difference(tile.left + 2 * column + x + dx, tile.top + 2 * row + y + dy);
      };
      Rgb colour = demosaic<Method>(at, difference, x == red_column(Mosaic), y == red_row(Mosaic));
      if (job.tone.active) colour = job.tone.apply(colour);
      return to_half(colour);
    };
    pixels[2 * row * columns + column] = {pixel(0, 0), pixel(1, 0)};
    pixels[(2 * row + 1) * columns + column] = {pixel(0, 1), pixel(1, 1)};
  });
}

/// The usual case, with the same results: neutral bytes, inside the frame. Each thread reads the
/// samples round a cell of pixels straight into its registers, which halves the use of shared
/// memory.
template <Demosaic Method, Pattern Mosaic>
__device__ void demosaic_bytes(const RawView& raw, const Tile& tile, HalfPixelPair* pixels) {
  // A usual box then has one cell for nearly every thread.
  constexpr int cell_height = 6;
  const unsigned stride = raw.format.padded_stride;
  for_each_cell(
      tile.width / 4, divide_up(tile.height, cell_height), [&](int /*cell*/, int column, int row) {
        const int first_row = cell_height * row;
        float window[cell_height + 4][8];
#pragma unroll
        for (int y = 0; y < cell_height + 4; ++y) {
          const int source_y =
              min(tile.top - demosaic_reach + first_row + y, raw.format.size.height - 1);
          const auto* words = reinterpret_cast<const unsigned*>(
              raw.data + (source_y * stride + tile.left - demosaic_reach + 4 * column));
#pragma unroll
          for (int x = 0; x < 8; ++x) {
            const float biased = __uint_as_float(
                __byte_perm(__ldg(words + x / 4), __float_as_uint(two_to_23), 0x7440 + x % 4));
            window[y][x] = __saturatef(fmaf(biased, neutral_scale, -two_to_23 * neutral_scale));
          }
        }
        const auto pixel = [&](int x, int y) {
          const auto at = [&](int dx, int dy) { return window[2 + y + dy][2 + x + dx]; };
          return to_half(
              demosaic<Method>(at, at, x % 2 == red_column(Mosaic), y % 2 == red_row(Mosaic)));
        };
#pragma unroll
        for (int y = 0; y < cell_height; ++y) {
          const HalfPixelPair left{pixel(0, y), pixel(1, y)};
          const HalfPixelPair right{pixel(2, y), pixel(3, y)};
          HalfPixelPair* out = pixels + ((first_row + y) * (tile.width / 2) + 2 * column);
          if (y < 2 || first_row + y < tile.height) {
            out[0] = left;
            out[1] = right;
          }
        }
      });
}

/// Calls `visit` with a mosaic's pattern as a compile-time constant.
template <typename Visit>
__device__ void with_mosaic(Pattern pattern, const Visit& visit) {
  switch (pattern) {
    case Pattern::rggb: return visit(std::integral_constant<Pattern, Pattern::rggb>{});
    case Pattern::grbg: return visit(std::integral_constant<Pattern, Pattern::grbg>{});
    case Pattern::gbrg: return visit(std::integral_constant<Pattern, Pattern::gbrg>{});
    default: return visit(std::integral_constant<Pattern, Pattern::bggr>{});
  }
}

__device__ void blacken_outside(const SampleReader& source, const Tile& tile, HalfPixel* pixels) {
  const __half2 zero = __float2half2_rn(0);
  for_each_cell(tile.width / 4, tile.height, [&](int cell, int column, int row) {
    for (int i = 0; i < 4; ++i) {
      if (!source.contains(tile.left + 4 * column + i, tile.top + row)) {
        pixels[4 * cell + i] = {zero, zero};
      }
    }
  });
}

__device__ HalfPixel mix(const HalfPixel& from, const HalfPixel& to, __half2 share) {
  return {__hfma2(share, __hsub2(to.red_green, from.red_green), from.red_green),
          __hfma2(share, __hsub2(to.blue, from.blue), from.blue)};
}

__device__ unsigned to_rgba8(const HalfPixel& pixel) {
  // Halves from 1024 up count in whole numbers, so adding it rounds each value into its low byte.
  const __half2 red_green = __hfma2(pixel.red_green, __float2half2_rn(255), __float2half2_rn(1024));
  const __half2 blue_alpha =
      __hfma2(pixel.blue, __float2half2_rn(255), __floats2half2_rn(1024, 1024 + 255));
  return __byte_perm(reinterpret_cast<const unsigned&>(red_green),
                     reinterpret_cast<const unsigned&>(blue_alpha), 0x6420);
}

template <SurfaceKind Kind, bool Inside>
__device__ void remap_box(const KernelJob& job, const Tile& tile, const HalfPixel* pixels) {
  // Adding this, rounding down, leaves a position's whole part in the low bits. The conversion
  // instruction has an eighth of an addition's rate.
  constexpr float rounder = 1.5F * two_to_23;
  const unsigned origin =
      (__float_as_uint(rounder) + tile.top) * tile.width + __float_as_uint(rounder) + tile.left;
  HalfPixelPair lower{};
  unsigned lower_index = ~0U;
  for_each_output<Inside>(job, tile, [&](int x, int y, float source_x, float source_y) {
    const float column = __fadd_rd(source_x, rounder);
    const float row = __fadd_rd(source_y, rounder);
    const __half2 share =
        __floats2half2_rn(source_x - (column - rounder), source_y - (row - rounder));
    const unsigned first = __float_as_uint(row) * tile.width + __float_as_uint(column) - origin;
    // Mostly, the pixel above had these two as its lower ones.
    if (first != lower_index) lower = {pixels[first], pixels[first + 1]};
    const HalfPixel upper = mix(lower.left, lower.right, __low2half2(share));
    lower_index = first + tile.width;
    lower = {pixels[lower_index], pixels[lower_index + 1]};
    const HalfPixel blend =
        mix(upper, mix(lower.left, lower.right, __low2half2(share)), __high2half2(share));
    write_pixel<Kind>(job.surface, x, y, to_rgba8(blend));
  });
}

template <Demosaic Method, SurfaceKind Kind>
__device__ __forceinline__ void cached_tiles(const KernelJob& job, bool neutral_bytes) {
  extern __shared__ float4 shared[];
  // The curves are needed last, and come from far.
  asm volatile(
      "prefetch.global.L2 [%0];" ::"l"(job.curves + tile_index() * tile_width + threadIdx.x));
  const Tile tile = job.tiles[tile_index()];
  if (tile.cached == 0) return;
  auto* pixels = reinterpret_cast<HalfPixel*>(shared);
  auto* pixel_pairs = reinterpret_cast<HalfPixelPair*>(shared);
  const Pattern pattern = job.source.raw.format.pattern;

  if (!follows_edges(Method) && neutral_bytes && samples_are_inside(job.source, tile)) {
    with_mosaic(pattern, [&](auto mosaic) {
      demosaic_bytes<Method, decltype(mosaic)::value>(job.source.raw, tile, pixel_pairs);
    });
    __syncthreads();
    return remap_box<Kind, true>(job, tile, pixels);
  }

  auto* samples = reinterpret_cast<float4*>(pixels + tile.width * tile.height);
  load_samples(job, tile, samples);
  __syncthreads();
  with_mosaic(pattern, [&](auto mosaic) {
    demosaic_box<Method, decltype(mosaic)::value>(
        job, tile, reinterpret_cast<const float2*>(samples), pixel_pairs);
  });
  __syncthreads();
  if (!job.source.contains(tile.left, tile.top) ||
      !job.source.contains(tile.left + tile.width - 1, tile.top + tile.height - 1)) {
    blacken_outside(job.source, tile, pixels);
    __syncthreads();
  }
  remap_box<Kind, false>(job, tile, pixels);
}

template <Demosaic Method, SurfaceKind Kind>
struct RenderDirectly {
  const KernelJob& job;

  // Not inlined: eight unrolled copies of four demosaics would only fill the instruction cache.
  __device__ __noinline__ void operator()(int x, int y, float source_x, float source_y) const {
    const Rgb colour = interpolated_colour<Method>(job.source, job.tone, source_x, source_y);
    const float white = job.surface.format.depth == 8 ? 255 : 65535;
    const unsigned red = __float2uint_rn(colour.red * white);
    const unsigned green = __float2uint_rn(colour.green * white);
    const unsigned blue = __float2uint_rn(colour.blue * white);
    if (job.surface.format.depth == 8) {
      write_pixel<Kind>(job.surface, x, y, red | green << 8 | blue << 16 | 0xFF000000U);
    } else {
      write_pixel<Kind>(job.surface, x, y, uint2{red | green << 16, blue | 0xFFFF0000U});
    }
  }
};

template <Demosaic Method, SurfaceKind Kind>
__device__ __forceinline__ void direct_tiles(const KernelJob& job, bool skip_cached) {
  const Tile tile = job.tiles[tile_index()];
  if (skip_cached && tile.cached != 0) return;
  for_each_output<false>(job, tile, RenderDirectly<Method, Kind>{job});
}

}  // namespace

#define STEREOSCOPE_TILE_KERNEL(name, method, kind, ...)         \
  extern "C" __global__ void __launch_bounds__(__VA_ARGS__)      \
      name##_##method##_##kind(const KernelJob job, bool flag) { \
    name<Demosaic::method, SurfaceKind::kind>(job, flag);        \
  }                                                              \
  STEREOSCOPE_HAS_TYPE(name##_##method##_##kind, RenderTiles)
#define STEREOSCOPE_TILE_KERNELS(method, kind)                                         \
  STEREOSCOPE_TILE_KERNEL(cached_tiles, method, kind, block_threads, resident_blocks); \
  STEREOSCOPE_TILE_KERNEL(direct_tiles, method, kind, block_threads)
#define STEREOSCOPE_DEMOSAIC_KERNELS(method)      \
  STEREOSCOPE_TILE_KERNELS(method, device_rows);  \
  STEREOSCOPE_TILE_KERNELS(method, device_tiles); \
  STEREOSCOPE_TILE_KERNELS(method, cuda_array)

STEREOSCOPE_DEMOSAIC_KERNELS(bilinear);
STEREOSCOPE_DEMOSAIC_KERNELS(malvar);
STEREOSCOPE_DEMOSAIC_KERNELS(directional);
STEREOSCOPE_DEMOSAIC_KERNELS(best);

}  // namespace stereoscope
