#pragma once

#include <cuda.h>

#include "image/surface.hpp"

namespace stereoscope {

using NumberingKernel = void(std::uint32_t* words, std::size_t count);
using TilingKernel = void(const std::uint8_t* rows, Surface tiles);

/// Numbers the words from 1.
void launch_numbering(std::uint32_t* words, std::size_t count, CUstream stream);

/// Copies device rows to device tiles of the same format.
void launch_rows_to_tiles(const std::uint8_t* rows, const Surface& tiles, CUstream stream);

}  // namespace stereoscope
