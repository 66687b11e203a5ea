#include "compute/cuda/entry.cuh"
#include "compute/cuda/reprojection_kernel.hpp"

namespace stereoscope {

extern "C" __global__ void reproject(const ReprojectionJob job) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < job.size.width && y < job.size.height) job.do_pixel(x, y);
}
STEREOSCOPE_HAS_TYPE(reproject, ReprojectionKernel);

}  // namespace stereoscope
