// The first passes of the demosaics that follow edges.
#include "compute/cuda/cuda_kernels.hpp"
#include "compute/cuda/entry.cuh"

namespace stereoscope {
namespace {

using namespace difference_kernels;

constexpr int side = DifferencePlane::block + 2 * DifferencePlane::reach;

template <Demosaic Method>
__device__ void estimate_differences(const SampleReader& source, const SitePlanes& planes) {
  __shared__ float samples[side * side];
  __shared__ float rows[side * side];
  __shared__ float columns[side * side];
  const RawFormat& format = source.raw.format;
  const int left = static_cast<int>(blockIdx.x) * DifferencePlane::block - DifferencePlane::margin;
  const int top = static_cast<int>(blockIdx.y) * DifferencePlane::block - DifferencePlane::margin;
  const int red_parity = planes.red_parity;

  for (int y = threadIdx.y; y < side; y += block_side) {
    const int row = mirror_repeatedly(top - DifferencePlane::reach + y, format.size.height);
    for (int x = threadIdx.x; x < side; x += block_side) {
      samples[y * side + x] = source.inside(
          mirror_repeatedly(left - DifferencePlane::reach + x, format.size.width), row);
    }
  }
  __syncthreads();
  // The ends of a row read into its neighbours, and are never used.
  for (int y = DifferencePlane::line_reach + threadIdx.y; y < side - DifferencePlane::line_reach;
       y += block_side) {
    for (int x = threadIdx.x; x < side; x += block_side) {
      const int here = y * side + x;
      const bool on_green = ((x + y) & 1) != red_parity;
      rows[here] = line_difference([&](int k) { return samples[here + k]; }, on_green);
      columns[here] = line_difference([&](int k) { return samples[here + k * side]; }, on_green);
    }
  }
  __syncthreads();
  for (int y = threadIdx.y; y < DifferencePlane::block; y += block_side) {
    const int x = 2 * threadIdx.x;
    const int site =
        (y + DifferencePlane::reach) * side + DifferencePlane::reach + x + ((y ^ red_parity) & 1);
    const std::ptrdiff_t index = DifferencePlane(format.size).index(left + x, top + y);
    if constexpr (Method == Demosaic::best) {
      estimate_green<side>(samples + site, rows + site, columns + site).store(planes, index / 2);
    } else {
      const float difference = blended_difference<side>(rows + site, columns + site);
      // The green site beside it is filled too, so that whole sectors are written.
      *reinterpret_cast<float2*>(planes.differences + index) = {difference, difference};
    }
  }
}

/// Calls `visit(site, row)` for this thread's site. The last of each row is in the margin, and is
/// left out, because its gain would lie in the next row.
template <typename Visit>
__device__ void visit_site(const SitePlanes& planes, int margin, const Visit& visit) {
  const int column = blockIdx.x * site_columns + threadIdx.x;
  const int row = blockIdx.y * site_rows + threadIdx.y;
  if (column < planes.pitch - 1 && row >= margin && (row + margin) * planes.pitch < planes.sites)
    visit(row * planes.pitch + column, row);
}

}  // namespace

extern "C" __global__ void __launch_bounds__(block_side* block_side)
    estimate_directional(const SampleReader source, const SitePlanes planes) {
  estimate_differences<Demosaic::directional>(source, planes);
}
STEREOSCOPE_HAS_TYPE(estimate_directional, Estimate);

extern "C" __global__ void __launch_bounds__(block_side* block_side)
    estimate_best(const SampleReader source, const SitePlanes planes) {
  estimate_differences<Demosaic::best>(source, planes);
}
STEREOSCOPE_HAS_TYPE(estimate_best, Estimate);

extern "C" __global__ void find_moments(const SitePlanes planes) {
  visit_site(planes, SitePlanes::moments_margin,
             [&](int site, int /*row*/) { store_moments(planes, site); });
}
STEREOSCOPE_HAS_TYPE(find_moments, VisitSites);

extern "C" __global__ void fit_sites(const SitePlanes planes) {
  visit_site(planes, SitePlanes::fit_margin, [&](int site, int row) {
    fit_site(planes, site, planes.differences + 2 * site + ((row ^ planes.red_parity) & 1));
  });
}
STEREOSCOPE_HAS_TYPE(fit_sites, VisitSites);

}  // namespace stereoscope
