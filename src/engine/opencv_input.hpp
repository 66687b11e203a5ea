#pragma once

#include <cuda_runtime_api.h>

#include "core/raw_format.hpp"

// What OpenCV's CUDA functions need done before they see a frame.
namespace stereoscope {

/// Device memory with 8 or 16 bits a sample, and 1 or 4 samples a pixel.
struct DevicePlane {
  std::uint8_t* data;
  std::size_t stride;
  Size size;
  int depth;
};

/// Unpacks a frame and stretches it so that white is full scale. Colour frames gain an alpha.
cudaError_t launch_unpack(const RawView& raw, const DevicePlane& plane, cudaStream_t stream);

/// Fills `margin` pixels all round a one-channel plane with its mirror image.
cudaError_t launch_mirror_margin(const DevicePlane& plane, int margin, cudaStream_t stream);

}  // namespace stereoscope
