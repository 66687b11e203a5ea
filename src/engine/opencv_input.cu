#include "engine/demosaic.hpp"
#include "engine/opencv_input.hpp"

namespace stereoscope {
namespace {

constexpr int block_threads = 256;

template <typename Sample>
__device__ Sample* row_of(const DevicePlane& plane, int y) {
  return reinterpret_cast<Sample*>(plane.data + y * static_cast<std::ptrdiff_t>(plane.stride));
}

template <typename Sample>
__global__ void unpack(const SampleReader source, const DevicePlane plane) {
  const int x = blockIdx.x * block_threads + threadIdx.x;
  const int y = blockIdx.y;
  if (x >= plane.size.width) return;
  constexpr Sample white = static_cast<Sample>(~0U);
  Sample* row = row_of<Sample>(plane, y);
  if (source.raw.format.pattern != Pattern::rgb) {
    row[x] = __float2uint_rn(source.at(x, y) * white);
    return;
  }
  for (int c = 0; c < 3; ++c) row[4 * x + c] = __float2uint_rn(source.at(x, y, c) * white);
  row[4 * x + 3] = white;
}

/// Block row `i` fills the margin's `i`th row, and its `i`th column.
template <typename Sample>
__global__ void mirror_margin(const DevicePlane plane, int margin) {
  const Size size = plane.size;
  const int along = static_cast<int>(blockIdx.x * block_threads + threadIdx.x) - margin;
  const int line = static_cast<int>(blockIdx.y) - margin;
  const auto fill = [&](int x, int y) {
    row_of<Sample>(plane, y)[x] =
        row_of<Sample>(plane, mirror(y, size.height))[mirror(x, size.width)];
  };
  if (along < size.width + margin) fill(along, line < 0 ? line : size.height + line);
  if (along >= 0 && along < size.height) fill(line < 0 ? line : size.width + line, along);
}

}  // namespace

cudaError_t launch_unpack(const RawView& raw, const DevicePlane& plane, cudaStream_t stream) {
  const dim3 grid(divide_up(plane.size.width, block_threads), plane.size.height);
  const auto kernel = plane.depth == 8 ? unpack<std::uint8_t> : unpack<std::uint16_t>;
  kernel<<<grid, block_threads, 0, stream>>>(SampleReader(raw), plane);
  return cudaGetLastError();
}

cudaError_t launch_mirror_margin(const DevicePlane& plane, int margin, cudaStream_t stream) {
  const int longest = max(plane.size.width, plane.size.height) + 2 * margin;
  const dim3 grid(divide_up(longest, block_threads), 2 * margin);
  const auto kernel = plane.depth == 8 ? mirror_margin<std::uint8_t> : mirror_margin<std::uint16_t>;
  kernel<<<grid, block_threads, 0, stream>>>(plane, margin);
  return cudaGetLastError();
}

}  // namespace stereoscope
