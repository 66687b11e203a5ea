#pragma once

#include "base/portable.hpp"
#include "compute/maths/demosaic.hpp"

// These structures go to the GPU as they are; shaders/remap.comp mirrors their layout.
namespace stereoscope {

inline constexpr int tile_width = 64;
inline constexpr int tile_height = 32;

/// A block of output, and the box of source pixels that it interpolates between.
struct alignas(16) Tile {
  // At most 40 KB of shared memory, so that several tiles share a multiprocessor.
  static constexpr int max_cached_pixels = 3072;
  static constexpr int max_cached_samples = 3968;

  /// Even, so that the box has the frame's pattern; `left - demosaic_reach` is a multiple of 4,
  /// so that samples load as aligned words.
  int left;
  int top;
  int width;   ///< A multiple of 4.
  int height;  ///< A multiple of 2.
  int smooth;  ///< 1 if its curves stand in for the table.
  int cached;  ///< 1 if CUDA demosaics the box once, in shared memory.

  [[nodiscard]] STEREOSCOPE_PORTABLE int sample_columns() const {
    return width + 2 * demosaic_reach;
  }
  [[nodiscard]] STEREOSCOPE_PORTABLE int sample_rows() const { return height + 2 * demosaic_reach; }
};

struct alignas(16) Cubic {
  float c0, c1, c2, c3;

  [[nodiscard]] STEREOSCOPE_PORTABLE float at(float t) const {
    return c0 + t * (c1 + t * (c2 + t * c3));
  }
};

/// The source position down one column of a tile, by row within the tile.
struct ColumnCurve {
  Cubic x;
  Cubic y;
};

/// Beyond one pixel outside the frame all is black, so positions need go no further. NaN gives -1.
STEREOSCOPE_PORTABLE float clamp_position(float position, float length) {
#ifdef __CUDA_ARCH__
  return fminf(fmaxf(position, -1.0F), length);
#else
  const float floored = position > -1 ? position : -1;
  return floored < length ? floored : length;
#endif
}

}  // namespace stereoscope
