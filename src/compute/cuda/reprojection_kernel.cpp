#include "compute/cuda/reprojection_kernel.hpp"

#include "compute/cuda/kernel.hpp"
#include "embedded/reprojection_kernel_fatbin.hpp"

namespace stereoscope {

void launch_reprojection(const ReprojectionJob& job, CUstream stream) {
  static const cuda::KernelFile file(embedded::reprojection_kernel_fatbin());
  static const cuda::Kernel<ReprojectionKernel> reproject(file, "reproject");
  reproject.launch(cuda::Grid::over(job.size, {32, 8}), stream, "compute depth", job);
}

}  // namespace stereoscope
