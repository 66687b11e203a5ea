#include "compute/cuda/cuda_kernels.hpp"

#include <vector>

#include "base/names.hpp"
#include "compute/cuda/kernel.hpp"
#include "embedded/cuda_directional_fatbin.hpp"
#include "embedded/cuda_kernels_fatbin.hpp"

namespace stereoscope {
namespace {

/// One kernel for each demosaic and each kind of surface.
class TileKernels {
 public:
  explicit TileKernels(std::string_view name) {
    static const cuda::KernelFile file(embedded::cuda_kernels_fatbin());
    for (const Demosaic method : all_values<Demosaic>()) {
      for (const std::string_view kind : kinds)
        kernels_.emplace_back(file, fmt::format("{}_{}_{}", name, name_of(method), kind));
    }
  }

  void launch(const KernelJob& job, bool flag, std::size_t shared_bytes, CUstream stream) const {
    const Size size = job.surface.format.size;
    const cuda::Grid grid{{divide_up(size.width, tile_width), divide_up(size.height, tile_height)},
                          {tile_width, tile_kernels::block_rows},
                          shared_bytes};
    std::size_t index = kinds.size() * static_cast<std::size_t>(job.demosaic);
    if (job.surface.kind == SurfaceKind::device_tiles) index += 1;
    if (job.surface.kind == SurfaceKind::cuda_array) index += 2;
    kernels_.at(index).launch(grid, stream, "run its kernel", job, flag);
  }

 private:
  static constexpr std::array<std::string_view, 3> kinds{"device_rows", "device_tiles",
                                                         "cuda_array"};

  std::vector<cuda::Kernel<tile_kernels::RenderTiles>> kernels_;
};

}  // namespace

void launch_differences(const SampleReader& source, Demosaic method, float* differences,
                        CUstream stream) {
  namespace kernels = difference_kernels;
  static const cuda::KernelFile file(embedded::cuda_directional_fatbin());
  static const cuda::Kernel<kernels::Estimate> directional(file, "estimate_directional");
  static const cuda::Kernel<kernels::Estimate> best(file, "estimate_best");
  static const cuda::Kernel<kernels::VisitSites> find_moments(file, "find_moments");
  static const cuda::Kernel<kernels::VisitSites> fit_sites(file, "fit_sites");

  const SitePlanes planes = site_planes(source.raw.format, differences);
  const cuda::Grid blocks{DifferencePlane(source.raw.format.size).blocks,
                          {kernels::block_side, kernels::block_side}};
  (method == Demosaic::best ? best : directional)
      .launch(blocks, stream, "run its kernel", source, planes);
  if (method != Demosaic::best) return;
  const cuda::Grid sites{{divide_up(planes.pitch, kernels::site_columns),
                          static_cast<int>(planes.sites / planes.pitch / kernels::site_rows)},
                         {kernels::site_columns, kernels::site_rows}};
  find_moments.launch(sites, stream, "run its kernel", planes);
  fit_sites.launch(sites, stream, "run its kernel", planes);
}

void launch_cached_tiles(const KernelJob& job, int most_pixels, int most_samples, CUstream stream) {
  static const TileKernels kernels("cached_tiles");
  const bool neutral_bytes = job.aligned && job.source.neutral_bytes() && !job.tone.active;
  kernels.launch(job, neutral_bytes,
                 most_pixels * tile_kernels::cached_pixel_bytes + most_samples * sizeof(float),
                 stream);
}

void launch_direct_tiles(const KernelJob& job, bool skip_cached, CUstream stream) {
  static const TileKernels kernels("direct_tiles");
  kernels.launch(job, skip_cached, 0, stream);
}

}  // namespace stereoscope
