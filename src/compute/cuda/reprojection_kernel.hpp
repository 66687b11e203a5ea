#pragma once

#include <cuda.h>

#include "compute/maths/reprojection.hpp"

namespace stereoscope {

using ReprojectionKernel = void(ReprojectionJob job);

void launch_reprojection(const ReprojectionJob& job, CUstream stream);

}  // namespace stereoscope
