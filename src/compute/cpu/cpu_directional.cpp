// The first passes of the demosaics that follow edges.
#include <algorithm>
#include <array>
#include <opencv2/core/utility.hpp>

#include "compute/cpu/cpu_box.hpp"
#include "compute/cpu/cpu_tile.hpp"
#include "compute/cpu/vectorised.hpp"
#include "os/parallel.hpp"

namespace stereoscope {
namespace {

constexpr int side = DifferencePlane::block + 2 * DifferencePlane::reach;
using Square = std::array<float, std::size_t{side} * side>;

void load(const SampleReader& source, int left, int top, Square& samples) {
  const Size size = source.raw.format.size;
  for (int y = 0; y < side; ++y) {
    float* row = &samples[y * side];
    const int source_y = mirror_repeatedly(top + y, size.height);
    if (left >= 0 && left + side <= size.width) {
      load_samples(source, left, source_y, side, row);
      continue;
    }
    for (int x = 0; x < side; ++x)
      row[x] = source.at(mirror_repeatedly(left + x, size.width), source_y);
  }
}

/// A block's samples, and the colour differences along its rows and its columns.
struct Block {
  Square samples;
  Square rows;
  Square columns;

  static constexpr int first_of_row(int y) {
    return (y + DifferencePlane::reach) * side + DifferencePlane::reach;
  }
};

void find_line_differences(Block& block, int red_parity) {
  for (int y = DifferencePlane::line_reach; y < side - DifferencePlane::line_reach; ++y) {
    // The ends of a row read into its neighbours, and are never used.
    for (int x = 0; x < side; ++x) {
      const int here = y * side + x;
      const bool on_green = ((x + y) & 1) != red_parity;
      block.rows[here] = line_difference([&](int k) { return block.samples[here + k]; }, on_green);
      block.columns[here] =
          line_difference([&](int k) { return block.samples[here + k * side]; }, on_green);
    }
  }
}

// These two do green sites too: whole vectors are faster than every other pixel.

void blend_differences(const Block& block, float* __restrict out, std::ptrdiff_t pitch) {
  for (int y = 0; y < DifferencePlane::block; ++y) {
    const int first = Block::first_of_row(y);
    for (int x = 0; x < DifferencePlane::block; ++x) {
      out[y * pitch + x] =
          blended_difference<side>(&block.rows[first + x], &block.columns[first + x]);
    }
  }
}

void estimate_greens(const Block& block, const SitePlanes planes, std::ptrdiff_t corner) {
  using Row = std::array<float, DifferencePlane::block>;
  for (int y = 0; y < DifferencePlane::block; ++y) {
    const int first = Block::first_of_row(y);
    Row smooth;
    Row rough;
    Row colour;
    Row green;
    for (int x = 0; x < DifferencePlane::block; ++x) {
      const GreenEstimate estimate = estimate_green<side>(
          &block.samples[first + x], &block.rows[first + x], &block.columns[first + x]);
      smooth[x] = estimate.smooth_difference;
      rough[x] = estimate.rough_green;
      colour[x] = estimate.colour_curvature;
      green[x] = estimate.green_curvature;
    }
    for (int x = (y ^ planes.red_parity) & 1; x < DifferencePlane::block; x += 2) {
      GreenEstimate{block.samples[first + x], smooth[x], rough[x], colour[x], green[x]}.store(
          planes, corner + std::ptrdiff_t{y} * planes.pitch + x / 2);
    }
  }
}

void store_row_of_moments(const SitePlanes planes, std::ptrdiff_t row) {
  STEREOSCOPE_INDEPENDENT
  for (std::ptrdiff_t x = 0; x < planes.pitch; ++x) store_moments(planes, row * planes.pitch + x);
}

void fit_row(const SitePlanes planes, std::ptrdiff_t row) {
  float* out = planes.differences + 2 * row * planes.pitch + ((row ^ planes.red_parity) & 1);
  // The last site is in the margin. Its gain would lie in the next row, which another thread has.
  STEREOSCOPE_INDEPENDENT
  for (std::ptrdiff_t x = 0; x < planes.pitch - 1; ++x)
    fit_site(planes, row * planes.pitch + x, out + 2 * x);
}

/// Calls `visit(row)` for all but `margin` rows at each end. A thread takes neighbours, which read
/// the same memory.
template <typename Visit>
void for_each_row(const DifferencePlane& plane, int margin, const Visit& visit) {
  const int end = plane.blocks.height * DifferencePlane::block - margin;
  in_parallel(plane.blocks.height, cv::getNumThreads(), [&](int band) {
    const int top = band * DifferencePlane::block;
    for (int row = std::max(top, margin); row < std::min(top + DifferencePlane::block, end); ++row)
      visit(row);
  });
}

}  // namespace

void estimate_differences(const SampleReader& source, Demosaic method, float* differences) {
  const DifferencePlane plane(source.raw.format.size);
  const SitePlanes planes = site_planes(source.raw.format, differences);
  in_parallel(plane.blocks.height, cv::getNumThreads(), [&](int block_row) {
    Block block;
    const int top = block_row * DifferencePlane::block - DifferencePlane::margin;
    for (int column = 0; column < plane.blocks.width; ++column) {
      const int left = column * DifferencePlane::block - DifferencePlane::margin;
      load(source, left - DifferencePlane::reach, top - DifferencePlane::reach, block.samples);
      vectorised<find_line_differences>(block, planes.red_parity);
      if (method == Demosaic::best) {
        vectorised<estimate_greens>(block, planes, plane.index(left, top) / 2);
      } else {
        vectorised<blend_differences>(block, differences + plane.index(left, top), plane.pitch());
      }
    }
  });
  if (method != Demosaic::best) return;
  for_each_row(plane, SitePlanes::moments_margin,
               [&](int row) { vectorised<store_row_of_moments>(planes, row); });
  for_each_row(plane, SitePlanes::fit_margin, [&](int row) { vectorised<fit_row>(planes, row); });
}

}  // namespace stereoscope
