#include <array>

#include "compute/cpu/cpu_box.hpp"
#include "compute/cpu/cpu_tile.hpp"
#include "compute/cpu/vectorised.hpp"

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

STEREOSCOPE_VECTORISED void estimate(const Square& samples, int red_parity, float* __restrict out,
                                     std::ptrdiff_t pitch) {
  Square rows;
  Square columns;
  for (int y = DifferencePlane::line_reach; y < side - DifferencePlane::line_reach; ++y) {
    // The ends of a row read into its neighbours, and are never used.
    for (int x = 0; x < side; ++x) {
      const int here = y * side + x;
      const bool on_green = ((x + y) & 1) != red_parity;
      rows[here] = line_difference([&](int k) { return samples[here + k]; }, on_green);
      columns[here] = line_difference([&](int k) { return samples[here + k * side]; }, on_green);
    }
  }
  // Green sites too: whole vectors are faster than every other pixel.
  for (int y = 0; y < DifferencePlane::block; ++y) {
    const int first = (y + DifferencePlane::reach) * side + DifferencePlane::reach;
    for (int x = 0; x < DifferencePlane::block; ++x)
      out[y * pitch + x] = blended_difference<side>(&rows[first + x], &columns[first + x]);
  }
}

}  // namespace

void estimate_differences(const SampleReader& source, int block_column, int block_row,
                          float* differences) {
  const RawFormat& format = source.raw.format;
  const DifferencePlane plane(format.size);
  const int left = block_column * DifferencePlane::block - DifferencePlane::margin;
  const int top = block_row * DifferencePlane::block - DifferencePlane::margin;
  Square samples;
  load(source, left - DifferencePlane::reach, top - DifferencePlane::reach, samples);
  estimate(samples, red_column(format.pattern) ^ red_row(format.pattern),
           differences + plane.index(left, top), plane.pitch());
}

}  // namespace stereoscope
