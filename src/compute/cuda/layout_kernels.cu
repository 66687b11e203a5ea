#include "compute/cuda/layout_kernels.hpp"

namespace stereoscope {
namespace {

constexpr int block_side = 16;
constexpr int block_threads = block_side * block_side;

__global__ void number_words(std::uint32_t* words, std::size_t count) {
  const std::uint32_t index = blockIdx.x * block_threads + threadIdx.x;
  if (index < count) words[index] = index + 1;
}

template <typename Pixel>
__global__ void rows_to_tiles(const std::uint8_t* rows, const Surface tiles) {
  const int x = blockIdx.x * block_side + threadIdx.x;
  const int y = blockIdx.y * block_side + threadIdx.y;
  const Size size = tiles.format.size;
  if (x >= size.width || y >= size.height) return;
  reinterpret_cast<Pixel*>(tiles.rows)[tiles.column_offsets[x] + tiles.row_offsets[y]] =
      reinterpret_cast<const Pixel*>(rows)[y * size.width + x];
}

}  // namespace

cudaError_t launch_numbering(std::uint32_t* words, std::size_t count, cudaStream_t stream) {
  number_words<<<round_up(count, block_threads) / block_threads, block_threads, 0, stream>>>(words,
                                                                                             count);
  return cudaGetLastError();
}

cudaError_t launch_rows_to_tiles(const std::uint8_t* rows, const Surface& tiles,
                                 cudaStream_t stream) {
  const Size size = tiles.format.size;
  const dim3 grid(divide_up(size.width, block_side), divide_up(size.height, block_side));
  const auto copy = tiles.format.depth == 8 ? rows_to_tiles<unsigned> : rows_to_tiles<uint2>;
  copy<<<grid, dim3(block_side, block_side), 0, stream>>>(rows, tiles);
  return cudaGetLastError();
}

}  // namespace stereoscope
