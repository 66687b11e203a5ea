#pragma once

#include <cuda.h>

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

namespace tile_kernels {
inline constexpr int rows_per_thread = 16;
inline constexpr int block_rows = tile_height / rows_per_thread;
inline constexpr std::size_t cached_pixel_bytes = 8;

/// Named as "cached_tiles_malvar_device_rows". The flag is `neutral_bytes` for "cached_tiles", and
/// `skip_cached` for "direct_tiles".
using RenderTiles = void(KernelJob job, bool flag);
}  // namespace tile_kernels

namespace difference_kernels {
inline constexpr int block_side = 16;
inline constexpr int site_columns = 32;
inline constexpr int site_rows = 16;

using Estimate = void(SampleReader source, SitePlanes planes);
using VisitSites = void(SitePlanes planes);
}  // namespace difference_kernels

/// Fills a `DifferencePlane`, in `difference_floats` of memory.
void launch_differences(const SampleReader& source, Demosaic method, float* differences,
                        CUstream stream);

/// Renders the cached tiles of a mosaic to 8 bits, demosaicing each source pixel once.
void launch_cached_tiles(const KernelJob& job, int most_pixels, int most_samples, CUstream stream);

/// Renders anything, straight from the frame, in full precision.
void launch_direct_tiles(const KernelJob& job, bool skip_cached, CUstream stream);

}  // namespace stereoscope
