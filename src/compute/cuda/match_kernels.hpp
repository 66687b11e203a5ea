#pragma once

#include <cuda.h>

#include "compute/depth/match_planes.hpp"

namespace stereoscope::matching {

/// What the paths' kernels need beside the planes. A warp follows one row or column, and each of
/// its lanes has `words` words of four consecutive disparities' costs.
struct DevicePaths {
  static constexpr int lanes = 32;

  int words = 0;
  int band_rows = 0;
  /// A descriptor for each left pixel.
  std::uint32_t* left = nullptr;
  /// For each row, `4 * words` runs of `right_run` descriptors. They go from right to left and are
  /// dealt to the runs in turn, so that the lanes of a warp read neighbours.
  std::uint32_t* right = nullptr;
  int right_run = 0;
  std::uint32_t* columns = nullptr;    ///< The band's costs after the paths down and up.
  std::uint32_t* rightward = nullptr;  ///< The band's path to the right.
  /// A row of costs for each band: the path up for the first, and the path down for the others.
  std::uint32_t* saved = nullptr;

  [[nodiscard]] constexpr int pixel_words() const { return words * lanes; }
  [[nodiscard]] constexpr int right_pitch() const { return 4 * words * right_run; }
};

struct DeviceMatch {
  Planes planes;
  DevicePaths paths;
  MatchImages images;
};

/// The rows that the paths cross together.
struct DeviceBand {
  int number;
  int top;
  int end;
};

/// A warp has 32 pixels of one row.
inline constexpr Size pixel_block{DevicePaths::lanes, 8};
inline constexpr int warps_in_block = 4;

/// One step, for each pixel of `size`.
using PixelKernel = void(DeviceMatch match, Size size);
/// Named with their count of words, as "follow_rows_2".
using PathKernel = void(Planes planes, DevicePaths paths, DeviceBand band);

/// Queues every step from the pictures to the results.
void launch_matcher(const DeviceMatch& match, CUstream stream);

}  // namespace stereoscope::matching
