#pragma once

#include <array>
#include <cstdint>

#include "image/frame.hpp"
#include "image/surface.hpp"

namespace stereoscope {

/// One eye's finished picture. It is empty for the right eye of a mono camera.
struct EyeOutput {
  ImageFormat format;
  std::uint8_t* pixels = nullptr;  ///< Host or device rows, with no padding.
  unsigned texture = 0;
};

struct PairOutput {
  std::array<EyeOutput, max_eyes> eyes;
  void* stream = nullptr;  ///< For device output: the CUDA stream on which to use the pixels.
};

}  // namespace stereoscope
