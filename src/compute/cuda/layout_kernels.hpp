#pragma once

#include <cuda_runtime_api.h>

#include "image/surface.hpp"

namespace stereoscope {

/// Numbers the words from 1.
cudaError_t launch_numbering(std::uint32_t* words, std::size_t count, cudaStream_t stream);

/// Copies device rows to device tiles of the same format.
cudaError_t launch_rows_to_tiles(const std::uint8_t* rows, const Surface& tiles,
                                 cudaStream_t stream);

}  // namespace stereoscope
