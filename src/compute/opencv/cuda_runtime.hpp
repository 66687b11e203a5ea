#pragma once

#include <cuda_runtime_api.h>

#include "compute/cuda/driver.hpp"

// OpenCV and NPP bring CUDA's runtime. It shares the driver's contexts, streams and error codes.
namespace stereoscope::cuda {

/// So that a fallback starts clean: OpenCV takes an earlier error for one of its own.
inline void clear_error() noexcept { static_cast<void>(cudaGetLastError()); }

inline void check(cudaError_t result, const char* doing) {
  if (result != cudaSuccess) clear_error();
  check(static_cast<CUresult>(result), doing);
}

inline void warn_on_failure(cudaError_t result, const char* doing) noexcept {
  if (result != cudaSuccess) clear_error();
  warn_on_failure(static_cast<CUresult>(result), doing);
}

}  // namespace stereoscope::cuda
