// A block renders one tile. A thread owns part of a column, so a warp reads and writes along rows.
#include <cuda_fp16.h>

#include "compute/cuda/cuda_kernels.hpp"

namespace stereoscope {
namespace {

constexpr int rows_per_thread = 8;
constexpr int block_rows = tile_height / rows_per_thread;
constexpr int block_threads = tile_width * block_rows;
// A Turing multiprocessor holds only 1,024 threads.
#if __CUDA_ARCH__ == 750
constexpr int resident_blocks = 4;
#else
constexpr int resident_blocks = 6;
#endif

struct alignas(8) HalfPixel {
  __half2 red_green;
  __half2 blue;
};

struct alignas(16) HalfPixelPair {
  HalfPixel left;
  HalfPixel right;
};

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

/// Calls `render(x, y, source_x, source_y)` for each of this thread's output pixels.
template <typename Render>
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
    render(x, top + row, clamp_position(curve.x.at(t), source.width),
           clamp_position(curve.y.at(t), source.height));
  };
  if (rows == rows_per_thread) {
#pragma unroll
    for (int row = 0; row < rows_per_thread; ++row) render_row(row);
  } else {
    for (int row = 0; row < rows; ++row) render_row(row);
  }
}

template <bool ToArray, typename Pixel>
__device__ void write_pixel(const Surface& surface, int x, int y, Pixel pixel) {
  if constexpr (ToArray) {
    surf2Dwrite(pixel, surface.handle, x * static_cast<int>(sizeof(Pixel)), y);
  } else {
    reinterpret_cast<Pixel*>(surface.rows)[y * surface.format.size.width + x] = pixel;
  }
}

/// Converts the bytes of `word` that `selector` picks, without the slow integer-to-float unit:
/// they become the low bits of 2^23, which is then taken away with the black level.
__device__ float normalise_bytes(unsigned word, unsigned selector, const SampleReader& source,
                                 float scale) {
  constexpr float two_to_23 = 8388608.0F;
  const float biased = __uint_as_float(__byte_perm(word, __float_as_uint(two_to_23), selector));
  if (biased > two_to_23 + source.last_unclipped) return 1;
  return __saturatef((biased - (two_to_23 + source.black)) * scale);
}

__device__ void load_samples(const KernelJob& job, const Tile& tile, float4* samples) {
  const SampleReader& source = job.source;
  const RawFormat& format = source.raw.format;
  const int left = tile.left - demosaic_reach;
  const int top = tile.top - demosaic_reach;
  const int columns = tile.sample_columns() / 4;
  const bool inside =
      source.contains(left, top) &&
      source.contains(left + tile.sample_columns() - 1, top + tile.sample_rows() - 1);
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
  if (job.aligned && inside && format.bits == 8) {
    load_all(load_bytes);
  } else {
    load_all(load_any);
  }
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
      return HalfPixel{__floats2half2_rn(colour.red, colour.green),
                       __floats2half2_rn(colour.blue, 0)};
    };
    pixels[2 * row * columns + column] = {pixel(0, 0), pixel(1, 0)};
    pixels[(2 * row + 1) * columns + column] = {pixel(0, 1), pixel(1, 1)};
  });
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

template <Demosaic Method, bool ToArray>
__global__ void __launch_bounds__(block_threads, resident_blocks)
    cached_tiles(const KernelJob job) {
  extern __shared__ float4 shared[];
  const Tile tile = job.tiles[tile_index()];
  if (tile.cached == 0) return;
  auto* pixels = reinterpret_cast<HalfPixel*>(shared);
  auto* samples = reinterpret_cast<float4*>(pixels + tile.width * tile.height);

  load_samples(job, tile, samples);
  __syncthreads();

  const auto* sample_pairs = reinterpret_cast<const float2*>(samples);
  auto* pixel_pairs = reinterpret_cast<HalfPixelPair*>(pixels);
  switch (job.source.raw.format.pattern) {
    case Pattern::rggb:
      demosaic_box<Method, Pattern::rggb>(job, tile, sample_pairs, pixel_pairs);
      break;
    case Pattern::grbg:
      demosaic_box<Method, Pattern::grbg>(job, tile, sample_pairs, pixel_pairs);
      break;
    case Pattern::gbrg:
      demosaic_box<Method, Pattern::gbrg>(job, tile, sample_pairs, pixel_pairs);
      break;
    default: demosaic_box<Method, Pattern::bggr>(job, tile, sample_pairs, pixel_pairs); break;
  }
  __syncthreads();
  if (!job.source.contains(tile.left, tile.top) ||
      !job.source.contains(tile.left + tile.width - 1, tile.top + tile.height - 1)) {
    blacken_outside(job.source, tile, pixels);
    __syncthreads();
  }

  const HalfPixel* origin = pixels - (tile.top * tile.width + tile.left);
  for_each_output(job, tile, [&](int x, int y, float source_x, float source_y) {
    const int column = __float2int_rd(source_x);
    const int row = __float2int_rd(source_y);
    const __half2 share = __floats2half2_rn(source_x - column, source_y - row);
    const HalfPixel* upper = origin + (row * tile.width + column);
    const HalfPixel* lower = upper + tile.width;
    const HalfPixel blend = mix(mix(upper[0], upper[1], __low2half2(share)),
                                mix(lower[0], lower[1], __low2half2(share)), __high2half2(share));
    write_pixel<ToArray>(job.surface, x, y, to_rgba8(blend));
  });
}

template <Demosaic Method, bool ToArray>
__global__ void __launch_bounds__(block_threads)
    direct_tiles(const KernelJob job, bool skip_cached) {
  const Tile tile = job.tiles[tile_index()];
  if (skip_cached && tile.cached != 0) return;
  // Not inlined: eight unrolled copies of four demosaics would only fill the instruction cache.
  for_each_output(
      job, tile, [&](int x, int y, float source_x, float source_y) __attribute__((noinline)) {
        const Rgb colour = interpolated_colour<Method>(job.source, job.tone, source_x, source_y);
        const float white = job.surface.format.depth == 8 ? 255 : 65535;
        const unsigned red = __float2uint_rn(colour.red * white);
        const unsigned green = __float2uint_rn(colour.green * white);
        const unsigned blue = __float2uint_rn(colour.blue * white);
        if (job.surface.format.depth == 8) {
          write_pixel<ToArray>(job.surface, x, y, red | green << 8 | blue << 16 | 0xFF000000U);
        } else {
          write_pixel<ToArray>(job.surface, x, y, uint2{red | green << 16, blue | 0xFFFF0000U});
        }
      });
}

/// Calls `launch(method, to_array, grid, block)`, with the first two as compile-time constants.
template <typename Launch>
cudaError_t dispatch(const KernelJob& job, const Launch& launch) {
  const Size size = job.surface.format.size;
  const dim3 grid(divide_up(size.width, tile_width), divide_up(size.height, tile_height));
  const dim3 block(tile_width, block_rows);
  with_method(job.demosaic, [&](auto method) {
    if (job.surface.kind == SurfaceKind::cuda_array) {
      launch(method, std::true_type{}, grid, block);
    } else {
      launch(method, std::false_type{}, grid, block);
    }
  });
  return cudaGetLastError();
}

}  // namespace

cudaError_t launch_cached_tiles(const KernelJob& job, int most_pixels, int most_samples,
                                cudaStream_t stream) {
  const std::size_t shared_bytes = most_pixels * sizeof(HalfPixel) + most_samples * sizeof(float);
  return dispatch(job, [&](auto method, auto to_array, dim3 grid, dim3 block) {
    cached_tiles<decltype(method)::value, decltype(to_array)::value>
        <<<grid, block, shared_bytes, stream>>>(job);
  });
}

cudaError_t launch_direct_tiles(const KernelJob& job, bool skip_cached, cudaStream_t stream) {
  return dispatch(job, [&](auto method, auto to_array, dim3 grid, dim3 block) {
    direct_tiles<decltype(method)::value, decltype(to_array)::value>
        <<<grid, block, 0, stream>>>(job, skip_cached);
  });
}

}  // namespace stereoscope
