#pragma once

#include "compute/cuda/entry.cuh"
#include "compute/cuda/match_kernels.hpp"

namespace stereoscope::matching {

inline constexpr unsigned whole_warp = 0xFFFFFFFF;
inline constexpr int warp_lanes = DevicePaths::lanes;

}  // namespace stereoscope::matching

/// Defines a `PixelKernel` that calls a step, which may be made from `match`, with each x and y.
#define STEREOSCOPE_PIXEL_KERNEL(name, ...)                                   \
  extern "C" __global__ void name(const DeviceMatch match, const Size size) { \
    const int x = blockIdx.x * blockDim.x + threadIdx.x;                      \
    const int y = blockIdx.y * blockDim.y + threadIdx.y;                      \
    if (x < size.width && y < size.height) __VA_ARGS__(x, y);                 \
  }                                                                           \
  STEREOSCOPE_HAS_TYPE(name, PixelKernel)
