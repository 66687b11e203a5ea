#include "compute/cuda/match_kernels.hpp"

#include <algorithm>

#include "compute/cuda/copies.hpp"
#include "compute/cuda/kernel.hpp"
#include "compute/depth/match_after.hpp"
#include "embedded/match_paths_fatbin.hpp"
#include "embedded/match_pixels_fatbin.hpp"
#include "embedded/match_speckles_fatbin.hpp"

namespace stereoscope::matching {
namespace {

struct PathKernels {
  PathKernels(const cuda::KernelFile& file, int words)
      : save_rows(file, fmt::format("save_rows_{}", words)),
        follow_columns(file, fmt::format("follow_columns_{}", words)),
        follow_rows(file, fmt::format("follow_rows_{}", words)) {}

  cuda::Kernel<PathKernel> save_rows;
  cuda::Kernel<PathKernel> follow_columns;
  cuda::Kernel<PathKernel> follow_rows;
};

struct MatchKernels {
  using Step = cuda::Kernel<PixelKernel>;

  cuda::KernelFile pixel_file{embedded::match_pixels_fatbin()};
  cuda::KernelFile path_file{embedded::match_paths_fatbin()};
  cuda::KernelFile speckle_file{embedded::match_speckles_fatbin()};

  Step split_pictures_8{pixel_file, "split_pictures_8"};
  Step split_pictures_16{pixel_file, "split_pictures_16"};
  Step find_clear_spans{pixel_file, "find_clear_spans"};
  Step describe_pixels{pixel_file, "describe_pixels"};
  std::array<PathKernels, 4> paths{
      {{path_file, 1}, {path_file, 2}, {path_file, 3}, {path_file, 4}}};
  Step claim_partners{pixel_file, "claim_partners"};
  Step check_winners{pixel_file, "check_winners"};
  Step fill_rows{pixel_file, "fill_rows"};
  Step smooth_along_edges{pixel_file, "smooth_along_edges"};
  Step find_correction_terms{pixel_file, "find_correction_terms"};
  Step sum_correction_terms{pixel_file, "sum_correction_terms"};
  Step refine_disparities{pixel_file, "refine_disparities"};
  Step start_runs{speckle_file, "start_runs"};
  Step join_runs{speckle_file, "join_runs"};
  Step count_runs{speckle_file, "count_runs"};
  Step reject_speckles{speckle_file, "reject_speckles"};
  Step write_results{pixel_file, "write_results"};
};

constexpr const char* matching_pictures = "match the pictures";

/// From the descriptors to the winners.
void launch_paths(const PathKernels& kernels, const DeviceMatch& match, CUstream stream) {
  const auto launch = [&](const cuda::Kernel<PathKernel>& kernel, int warps, DeviceBand band) {
    kernel.launch({{divide_up(warps, warps_in_block), 1}, {DevicePaths::lanes, warps_in_block}},
                  stream, matching_pictures, match.planes, match.paths, band);
  };
  const int rows = match.paths.band_rows;
  const int last = divide_up(match.planes.height, rows) - 1;
  for (int number = last; number >= 0; --number) {
    const DeviceBand band{number, number * rows,
                          std::min((number + 1) * rows, match.planes.height)};
    if (number == last && last > 0) launch(kernels.save_rows, match.planes.width, band);
    launch(kernels.follow_columns, match.planes.width, band);
    launch(kernels.follow_rows, band.end - band.top, band);
  }
}

}  // namespace

void launch_matcher(const DeviceMatch& match, CUstream stream) {
  static const MatchKernels kernels;
  const auto launch = [&](const MatchKernels::Step& step, Size size) {
    step.launch(cuda::Grid::over(size, pixel_block), stream, matching_pictures, match, size);
  };
  constexpr int warp = DevicePaths::lanes;
  const Planes& planes = match.planes;
  const Size size{planes.width, planes.height};

  launch(planes.setup.format.depth == 8 ? kernels.split_pictures_8 : kernels.split_pictures_16,
         {size.width + 2 * Planes::margin, size.height + 2 * Planes::margin});
  launch(kernels.find_clear_spans, {warp, size.height + size.width});
  launch(kernels.describe_pixels, {match.paths.right_pitch(), size.height});
  launch_paths(kernels.paths.at(match.paths.words - 1), match, stream);

  static_assert(no_claim == 0xFFFFFFFF);
  cuda::fill(planes.claims, 0xFF, sizeof(std::uint32_t) * planes.cells(), stream,
             matching_pictures);
  launch(kernels.claim_partners, size);
  launch(kernels.check_winners, size);
  launch(kernels.fill_rows, {warp, size.height});
  launch(kernels.smooth_along_edges, size);
  launch(kernels.find_correction_terms, size);
  launch(kernels.sum_correction_terms, size);
  launch(kernels.refine_disparities, size);

  const Size whole_warps{divide_up(size.width, warp) * warp, size.height};
  launch(kernels.start_runs, whole_warps);
  launch(kernels.join_runs, size);
  launch(kernels.count_runs, whole_warps);
  launch(kernels.reject_speckles, size);
  launch(kernels.write_results, size);
}

}  // namespace stereoscope::matching
