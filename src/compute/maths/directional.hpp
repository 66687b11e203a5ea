#pragma once

#include <cmath>
#include <cstddef>

#include "base/portable.hpp"
#include "base/size.hpp"

// The first pass of the directional demosaic, after Pekkucuksen and Altunbasak, "Gradient based
// threshold free color filter array interpolation" (2010). At each red or blue site it estimates
// the colour difference (green minus that colour), mostly from the directions in which it changes
// least. shaders/directional.comp says the same in GLSL.
namespace stereoscope {

/// The estimates, as floats: one a pixel, with a mirrored margin, in whole square blocks.
struct DifferencePlane {
  static constexpr int margin = 16;
  static constexpr int block = 32;
  /// How far a block reads beyond itself, rounded up to keep the pattern.
  static constexpr int reach = 8;
  static constexpr int line_reach = 2;

  Size blocks;

  explicit constexpr DifferencePlane(Size frame)
      : blocks{divide_up(frame.width + 2 * margin, block),
               divide_up(frame.height + 2 * margin, block)} {}

  [[nodiscard]] constexpr int pitch() const { return blocks.width * block; }
  [[nodiscard]] constexpr std::size_t count() const { return blocks.area() * block * block; }
  [[nodiscard]] constexpr std::ptrdiff_t index(int x, int y) const {
    return std::ptrdiff_t{y + margin} * pitch() + x + margin;
  }
};

/// Like `mirror`, for positions any distance outside.
STEREOSCOPE_PORTABLE int mirror_repeatedly(int position, int length) {
  if (position >= 0 && position < length) return position;
  const int period = 2 * length - 2;
  const int phase = (position < 0 ? -position : position) % period;
  return phase < length ? phase : period - phase;
}

/// Green minus the other colour of a row or column. `at(k)` gives the samples along it.
template <typename At>
STEREOSCOPE_PORTABLE float line_difference(const At& at, bool on_green) {
  const float neighbours_difference = 0.5F * (at(-1) + at(1) - at(0)) - 0.25F * (at(-2) + at(2));
  return on_green ? -neighbours_difference : neighbours_difference;
}

struct WeightedDifference {
  float weight;
  float sum;
};

/// One of four directions. `at(k, side)` gives line differences along it and beside it.
template <int Sign, typename At>
STEREOSCOPE_PORTABLE WeightedDifference difference_towards(const At& at) {
  // About half a level of 255: below it, a direction is as good as flat.
  constexpr float least_roughness = 0.002F;
  const auto step = [&](int k, int side) { return fabsf(at(k + 1, side) - at(k - 1, side)); };
  const auto change = [&](int k) { return step(k, -1) + step(k, 0) + step(k, 1); };
  const float roughness = least_roughness + change(0) + change(Sign) + change(2 * Sign) +
                          change(3 * Sign) + change(4 * Sign);
  const float weight = 1 / (roughness * roughness);
  const float total = at(0, 0) + at(Sign, 0) + at(2 * Sign, 0) + at(3 * Sign, 0) + at(4 * Sign, 0);
  return {weight, weight * 0.2F * total};
}

/// `rows` and `columns` point at this site's line differences, in planes of this pitch.
template <int Pitch>
STEREOSCOPE_PORTABLE float blended_difference(const float* rows, const float* columns) {
  const auto in_row = [&](int k, int side) { return rows[side * Pitch + k]; };
  const auto in_column = [&](int k, int side) { return columns[k * Pitch + side]; };
  const WeightedDifference west = difference_towards<-1>(in_row);
  const WeightedDifference east = difference_towards<1>(in_row);
  const WeightedDifference north = difference_towards<-1>(in_column);
  const WeightedDifference south = difference_towards<1>(in_column);
  return (west.sum + east.sum + north.sum + south.sum) /
         (west.weight + east.weight + north.weight + south.weight);
}

}  // namespace stereoscope
