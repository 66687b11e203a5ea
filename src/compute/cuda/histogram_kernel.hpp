#pragma once

#include <cuda.h>

#include "compute/histogram.hpp"

namespace stereoscope {

namespace histogram_kernel {
// A multiple of 2 and 3, so a thread stays on one channel along a row.
inline constexpr int block_threads = 384;
inline constexpr int rows_per_block = 4;

using CountRows = void(RawView frame, ChannelCounts* counts);
}  // namespace histogram_kernel

/// Adds a frame's samples to three channels' counts. Both are in device memory.
void launch_histogram(const RawView& frame, ChannelCounts* counts, CUstream stream);

}  // namespace stereoscope
