#pragma once

#include <cuda_runtime_api.h>

#include "compute/maths/reprojection.hpp"

namespace stereoscope {

cudaError_t launch_reprojection(const ReprojectionJob& job, cudaStream_t stream);

}  // namespace stereoscope
