#include "compute/cuda/reprojection_kernel.hpp"

namespace stereoscope {
namespace {

constexpr int block_width = 32;
constexpr int block_height = 8;

__global__ void reproject(const ReprojectionJob job) {
  const int x = blockIdx.x * block_width + threadIdx.x;
  const int y = blockIdx.y * block_height + threadIdx.y;
  if (x < job.size.width && y < job.size.height) job.do_pixel(x, y);
}

}  // namespace

cudaError_t launch_reprojection(const ReprojectionJob& job, cudaStream_t stream) {
  const dim3 grid(divide_up(job.size.width, block_width), divide_up(job.size.height, block_height));
  reproject<<<grid, dim3(block_width, block_height), 0, stream>>>(job);
  return cudaGetLastError();
}

}  // namespace stereoscope
