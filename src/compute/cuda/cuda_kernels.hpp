#pragma once

#include <cuda_runtime_api.h>

#include "compute/maths/tile.hpp"
#include "image/surface.hpp"

namespace stereoscope {

/// One eye's work. All pointers are device addresses.
struct KernelJob {
  SampleReader source;
  Tone tone;
  const Tile* tiles;
  const ColumnCurve* curves;
  const float* table_x;  ///< Null when every tile is smooth.
  const float* table_y;
  Surface surface;
  Demosaic demosaic;
  bool aligned;  ///< Whether the source may be loaded four samples at a time.
};

/// Fills a `DifferencePlane`, in `difference_floats` of memory.
cudaError_t launch_differences(const SampleReader& source, Demosaic method, float* differences,
                               cudaStream_t stream);

/// Renders the cached tiles of a mosaic to 8 bits, demosaicing each source pixel once.
cudaError_t launch_cached_tiles(const KernelJob& job, int most_pixels, int most_samples,
                                cudaStream_t stream);

/// Renders anything, straight from the frame, in full precision.
cudaError_t launch_direct_tiles(const KernelJob& job, bool skip_cached, cudaStream_t stream);

}  // namespace stereoscope
