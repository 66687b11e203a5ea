#include "compute/cuda/cuda_kernels.hpp"

namespace stereoscope {
namespace {

constexpr int side = DifferencePlane::block + 2 * DifferencePlane::reach;
constexpr int block_side = 16;

__global__ void __launch_bounds__(block_side* block_side)
    estimate_differences(const SampleReader source, float* differences) {
  __shared__ float samples[side * side];
  __shared__ float rows[side * side];
  __shared__ float columns[side * side];
  const RawFormat& format = source.raw.format;
  const int left = static_cast<int>(blockIdx.x) * DifferencePlane::block - DifferencePlane::margin;
  const int top = static_cast<int>(blockIdx.y) * DifferencePlane::block - DifferencePlane::margin;
  const int red_parity = red_column(format.pattern) ^ red_row(format.pattern);

  for (int y = threadIdx.y; y < side; y += block_side) {
    const int row = mirror_repeatedly(top - DifferencePlane::reach + y, format.size.height);
    for (int x = threadIdx.x; x < side; x += block_side) {
      samples[y * side + x] = source.inside(
          mirror_repeatedly(left - DifferencePlane::reach + x, format.size.width), row);
    }
  }
  __syncthreads();
  // The ends of a row read into its neighbours, and are never used.
  for (int y = DifferencePlane::line_reach + threadIdx.y; y < side - DifferencePlane::line_reach;
       y += block_side) {
    for (int x = threadIdx.x; x < side; x += block_side) {
      const int here = y * side + x;
      const bool on_green = ((x + y) & 1) != red_parity;
      rows[here] = line_difference([&](int k) { return samples[here + k]; }, on_green);
      columns[here] = line_difference([&](int k) { return samples[here + k * side]; }, on_green);
    }
  }
  __syncthreads();
  for (int y = threadIdx.y; y < DifferencePlane::block; y += block_side) {
    const int x = 2 * threadIdx.x;
    const int site =
        (y + DifferencePlane::reach) * side + DifferencePlane::reach + x + ((y ^ red_parity) & 1);
    const float difference = blended_difference<side>(rows + site, columns + site);
    // The green site beside it is filled too, so that whole sectors are written.
    *reinterpret_cast<float2*>(differences +
                               DifferencePlane(format.size).index(left + x, top + y)) = {
        difference, difference};
  }
}

}  // namespace

cudaError_t launch_differences(const SampleReader& source, float* differences,
                               cudaStream_t stream) {
  const Size blocks = DifferencePlane(source.raw.format.size).blocks;
  estimate_differences<<<dim3(blocks.width, blocks.height), dim3(block_side, block_side), 0,
                         stream>>>(source, differences);
  return cudaGetLastError();
}

}  // namespace stereoscope
