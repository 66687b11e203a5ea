#include "compute/cuda/entry.cuh"
#include "compute/cuda/layout_kernels.hpp"

namespace stereoscope {
namespace {

template <typename Pixel>
__device__ void copy_pixel(const std::uint8_t* rows, const Surface& tiles, int x, int y) {
  reinterpret_cast<Pixel*>(tiles.rows)[tiles.column_offsets[x] + tiles.row_offsets[y]] =
      reinterpret_cast<const Pixel*>(rows)[y * tiles.format.size.width + x];
}

}  // namespace

extern "C" __global__ void number_words(std::uint32_t* words, std::size_t count) {
  const std::uint32_t index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index < count) words[index] = index + 1;
}
STEREOSCOPE_HAS_TYPE(number_words, NumberingKernel);

extern "C" __global__ void rows_to_tiles(const std::uint8_t* rows, const Surface tiles) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= tiles.format.size.width || y >= tiles.format.size.height) return;
  tiles.format.depth == 8 ? copy_pixel<unsigned>(rows, tiles, x, y)
                          : copy_pixel<uint2>(rows, tiles, x, y);
}
STEREOSCOPE_HAS_TYPE(rows_to_tiles, TilingKernel);

}  // namespace stereoscope
