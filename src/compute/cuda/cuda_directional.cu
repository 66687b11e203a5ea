#include "compute/cuda/cuda_kernels.hpp"

namespace stereoscope {
namespace {

constexpr int side = LeadPlane::block + 2 * LeadPlane::reach;
constexpr int block_side = 16;

__global__ void __launch_bounds__(block_side* block_side)
    estimate_leads(const SampleReader source, float* leads) {
  __shared__ float samples[side * side];
  __shared__ float rows[side * side];
  __shared__ float columns[side * side];
  const RawFormat& format = source.raw.format;
  const int left = static_cast<int>(blockIdx.x) * LeadPlane::block - LeadPlane::margin;
  const int top = static_cast<int>(blockIdx.y) * LeadPlane::block - LeadPlane::margin;
  const int red_parity = red_column(format.pattern) ^ red_row(format.pattern);

  for (int y = threadIdx.y; y < side; y += block_side) {
    const int row = mirror_repeatedly(top - LeadPlane::reach + y, format.size.height);
    for (int x = threadIdx.x; x < side; x += block_side) {
      samples[y * side + x] =
          source.inside(mirror_repeatedly(left - LeadPlane::reach + x, format.size.width), row);
    }
  }
  __syncthreads();
  // The ends of a row read into its neighbours, and are never used.
  for (int y = LeadPlane::line_reach + threadIdx.y; y < side - LeadPlane::line_reach;
       y += block_side) {
    for (int x = threadIdx.x; x < side; x += block_side) {
      const int here = y * side + x;
      const bool on_green = ((x + y) & 1) != red_parity;
      rows[here] = line_lead([&](int k) { return samples[here + k]; }, on_green);
      columns[here] = line_lead([&](int k) { return samples[here + k * side]; }, on_green);
    }
  }
  __syncthreads();
  for (int y = threadIdx.y; y < LeadPlane::block; y += block_side) {
    const int x = 2 * threadIdx.x;
    const int site = (y + LeadPlane::reach) * side + LeadPlane::reach + x + ((y ^ red_parity) & 1);
    const float lead = blended_lead<side>(rows + site, columns + site);
    // The green site beside it is filled too, so that whole sectors are written.
    *reinterpret_cast<float2*>(leads + LeadPlane(format.size).index(left + x, top + y)) = {lead,
                                                                                           lead};
  }
}

}  // namespace

cudaError_t launch_leads(const SampleReader& source, float* leads, cudaStream_t stream) {
  const Size blocks = LeadPlane(source.raw.format.size).blocks;
  estimate_leads<<<dim3(blocks.width, blocks.height), dim3(block_side, block_side), 0, stream>>>(
      source, leads);
  return cudaGetLastError();
}

}  // namespace stereoscope
