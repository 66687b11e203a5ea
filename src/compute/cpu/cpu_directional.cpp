#include <array>

#include "compute/cpu/cpu_tile.hpp"
#include "compute/cpu/vectorised.hpp"

namespace stereoscope {
namespace {

constexpr int side = LeadPlane::block + 2 * LeadPlane::reach;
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
  for (int y = LeadPlane::line_reach; y < side - LeadPlane::line_reach; ++y) {
    // The ends of a row read into its neighbours, and are never used.
    for (int x = 0; x < side; ++x) {
      const int here = y * side + x;
      const bool on_green = ((x + y) & 1) != red_parity;
      rows[here] = line_lead([&](int k) { return samples[here + k]; }, on_green);
      columns[here] = line_lead([&](int k) { return samples[here + k * side]; }, on_green);
    }
  }
  // Green sites too: whole vectors are faster than every other pixel.
  for (int y = 0; y < LeadPlane::block; ++y) {
    const int first = (y + LeadPlane::reach) * side + LeadPlane::reach;
    for (int x = 0; x < LeadPlane::block; ++x)
      out[y * pitch + x] = blended_lead<side>(&rows[first + x], &columns[first + x]);
  }
}

}  // namespace

void estimate_leads(const SampleReader& source, int block_column, int block_row, float* leads) {
  const RawFormat& format = source.raw.format;
  const LeadPlane plane(format.size);
  const int left = block_column * LeadPlane::block - LeadPlane::margin;
  const int top = block_row * LeadPlane::block - LeadPlane::margin;
  Square samples;
  load(source, left - LeadPlane::reach, top - LeadPlane::reach, samples);
  estimate(samples, red_column(format.pattern) ^ red_row(format.pattern),
           leads + plane.index(left, top), plane.pitch());
}

}  // namespace stereoscope
