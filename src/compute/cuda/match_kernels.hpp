#pragma once

#include <cuda_runtime_api.h>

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

/// From the pictures to the descriptors.
cudaError_t launch_before_paths(const Planes& planes, const DevicePaths& paths,
                                const MatchImages& images, cudaStream_t stream);
/// From the descriptors to the winners.
cudaError_t launch_paths(const Planes& planes, const DevicePaths& paths, cudaStream_t stream);
/// Rejects the speckles in `checked`. It uses two planes of `terms`, but not their margins.
cudaError_t launch_speckle_removal(const Planes& planes, cudaStream_t stream);
/// From the winners to the results.
cudaError_t launch_after_paths(const Planes& planes, const MatchImages& images,
                               cudaStream_t stream);

}  // namespace stereoscope::matching
