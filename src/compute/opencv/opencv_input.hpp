#pragma once

#include <cuda_runtime_api.h>

#include "compute/maths/demosaic.hpp"

// The steps that OpenCV's CUDA modules lack.
namespace stereoscope {

/// Device memory with 8 or 16 bits a sample, and 1 or 4 samples a pixel.
struct DevicePlane {
  std::uint8_t* data;
  std::size_t stride;
  Size size;
  int depth;
};

/// Unpacks a frame through its levels and gains. Colour frames gain an alpha.
cudaError_t launch_unpack(const SampleReader& source, const DevicePlane& plane,
                          cudaStream_t stream);

/// Fills `margin` pixels all round a one-channel plane with its mirror image.
cudaError_t launch_mirror_margin(const DevicePlane& plane, int margin, cudaStream_t stream);

/// Malvar's demosaic into 16 bits, for an OpenCV that has it for 8 alone.
cudaError_t launch_deep_malvar(const SampleReader& source, const DevicePlane& colour,
                               cudaStream_t stream);

/// From 16-bit colour, to a plane of the same size and either depth.
cudaError_t launch_tone(const Tone& tone, const DevicePlane& from, const DevicePlane& to,
                        cudaStream_t stream);

}  // namespace stereoscope
