#pragma once

#include <cuda_runtime_api.h>

#include "base/size.hpp"

namespace stereoscope {

inline constexpr unsigned whole_warp = 0xFFFFFFFF;
inline constexpr int warp_lanes = 32;

template <typename Step>
__global__ void run_for_each_pixel(const Step step, const Size size) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < size.width && y < size.height) step(x, y);
}

/// Queues `step(x, y)` for each pixel. A warp has 32 pixels of one row.
template <typename Step>
void for_each_pixel(const Step& step, Size size, cudaStream_t stream) {
  constexpr int rows = 8;
  const dim3 grid(divide_up(size.width, warp_lanes), divide_up(size.height, rows));
  run_for_each_pixel<<<grid, dim3(warp_lanes, rows), 0, stream>>>(step, size);
}

}  // namespace stereoscope
