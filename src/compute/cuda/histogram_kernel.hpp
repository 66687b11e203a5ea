#pragma once

#include <cuda_runtime_api.h>

#include "compute/histogram.hpp"

namespace stereoscope {

/// Adds a frame's samples to three channels' counts. Both are in device memory.
cudaError_t launch_histogram(const RawView& frame, ChannelCounts* counts, cudaStream_t stream);

}  // namespace stereoscope
