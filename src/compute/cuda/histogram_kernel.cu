#include "compute/cuda/entry.cuh"
#include "compute/cuda/histogram_kernel.hpp"
#include "image/unpack.hpp"

namespace stereoscope {

using histogram_kernel::block_threads;
using histogram_kernel::rows_per_block;

/// A block takes rows of one parity, so a thread stays on one channel throughout.
extern "C" __global__ void __launch_bounds__(block_threads)
    count_rows(const RawView frame, ChannelCounts* counts) {
  __shared__ unsigned bins[3][histogram_bins];
  __shared__ unsigned long long sums[3];
  __shared__ unsigned clips[3];
  const int thread = threadIdx.x;
  for (int i = thread; i < 3 * histogram_bins; i += block_threads)
    bins[i / histogram_bins][i % histogram_bins] = 0;
  if (thread < 3) sums[thread] = clips[thread] = 0;
  __syncthreads();

  const RawFormat& format = frame.format;
  const int white = format.white();
  const int first_row = 2 * rows_per_block * blockIdx.x + blockIdx.y;
  const int end_row = min(first_row + 2 * rows_per_block, format.size.height);
  const int channel = channel_of(format.pattern, thread, first_row);
  unsigned sum = 0;
  unsigned clipped = 0;
  for (int y = first_row; y < end_row; y += 2) {
#pragma unroll 4
    for (int i = thread; i < format.size.width * format.channels(); i += block_threads) {
      const int sample = read_sample(frame, i, y);
      atomicAdd(&bins[channel][white == 255 ? min(sample, 255) : bin_of(sample, white)], 1U);
      sum += sample;
      clipped += sample >= white;
    }
  }
  for (int c = 0; c < 3; ++c) {
    unsigned warp_sum = channel == c ? sum : 0;
    for (int lanes = warpSize / 2; lanes > 0; lanes /= 2)
      warp_sum += __shfl_down_sync(~0U, warp_sum, lanes);
    if (thread % warpSize == 0) atomicAdd(&sums[c], static_cast<unsigned long long>(warp_sum));
  }
  if (clipped > 0) atomicAdd(&clips[channel], clipped);
  __syncthreads();

  for (int i = thread; i < 3 * histogram_bins; i += block_threads) {
    const unsigned count = bins[i / histogram_bins][i % histogram_bins];
    if (count > 0) atomicAdd(&counts[i / histogram_bins].bins[i % histogram_bins], count);
  }
  if (thread < 3) {
    atomicAdd(&counts[thread].sum, sums[thread]);
    atomicAdd(&counts[thread].clipped, static_cast<unsigned long long>(clips[thread]));
  }
}
STEREOSCOPE_HAS_TYPE(count_rows, histogram_kernel::CountRows);

}  // namespace stereoscope
