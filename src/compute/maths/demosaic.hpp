#pragma once

#include <type_traits>

#include "base/portable.hpp"
#include "compute/maths/residual.hpp"
#include "compute/maths/tone.hpp"
#include "image/mode.hpp"
#include "image/unpack.hpp"

// The pixel maths of the `cuda` and `cpu` engines. Values run from 0 (black) to 1 (white).
// shaders/demosaic.comp says the same in GLSL.
namespace stereoscope {

/// How far a demosaic reads beyond its pixel.
inline constexpr int demosaic_reach = 2;

/// Red, green and blue, from the colours that this pixel's row has and lacks.
STEREOSCOPE_PORTABLE Rgb in_order(float row_colour, float green, float other_colour,
                                  bool in_red_row) {
  return {in_red_row ? row_colour : other_colour, green, in_red_row ? other_colour : row_colour};
}

/// `difference(dx, dy)` gives the colour difference at the red and blue sites round this one.
template <typename Difference>
STEREOSCOPE_PORTABLE Rgb demosaic_from_differences(float centre, const Difference& difference,
                                                   bool on_green, bool in_red_row) {
  const float in_row = 0.5F * (difference(-1, 0) + difference(1, 0));
  const float in_column = 0.5F * (difference(0, -1) + difference(0, 1));
  const float diagonal =
      0.25F * ((difference(-1, -1) + difference(1, -1)) + (difference(-1, 1) + difference(1, 1)));
  const float raised = centre + difference(0, 0);
  const float green = on_green ? centre : raised;
  return in_order(saturate(on_green ? centre - in_row : centre), saturate(green),
                  saturate(green - (on_green ? in_column : diagonal)), in_red_row);
}

/// The same, where each difference has its gain to the right of it; see `fit_site`.
template <typename At, typename Difference>
STEREOSCOPE_PORTABLE Rgb demosaic_from_gains(const At& at, const Difference& difference,
                                             bool on_green, bool in_red_row) {
  const float centre = at(0, 0);
  const float raised = centre + difference(0, 0);
  const float green = on_green ? centre : raised;
  const auto from = [&](int dx, int dy) {
    return at(dx, dy) + difference(dx + 1, dy) * (green - at(dx, dy) - difference(dx, dy));
  };
  const float in_row = 0.5F * (from(-1, 0) + from(1, 0));
  const float in_column = 0.5F * (from(0, -1) + from(0, 1));
  const float diagonal = 0.25F * ((from(-1, -1) + from(1, -1)) + (from(-1, 1) + from(1, 1)));
  return in_order(saturate(on_green ? in_row : centre), saturate(green),
                  saturate(on_green ? in_column : diagonal), in_red_row);
}

/// One pixel's colour. `at(dx, dy)` gives the samples round it. There are no branches, so loops
/// over a row vectorise, and what a constant position does not need is compiled out.
template <Demosaic Method, typename At, typename Difference>
STEREOSCOPE_PORTABLE Rgb demosaic(const At& at, const Difference& difference, bool in_red_column,
                                  bool in_red_row) {
  const bool on_green = in_red_column != in_red_row;
  const float centre = at(0, 0);
  if (Method == Demosaic::directional)
    return demosaic_from_differences(centre, difference, on_green, in_red_row);
  if (Method == Demosaic::best) return demosaic_from_gains(at, difference, on_green, in_red_row);
  const float beside = at(-1, 0) + at(1, 0);
  const float above_below = at(0, -1) + at(0, 1);
  const float diagonal = (at(-1, -1) + at(1, -1)) + (at(-1, 1) + at(1, 1));

  float from_cross = 0.25F * (beside + above_below);
  float from_diagonal = 0.25F * diagonal;
  float from_row = 0.5F * beside;
  float from_column = 0.5F * above_below;
  if constexpr (Method == Demosaic::malvar) {
    // Malvar, He and Cutler (2004): add the local curvature of the centre's own colour.
    const float far_beside = at(-2, 0) + at(2, 0);
    const float far_above_below = at(0, -2) + at(0, 2);
    const float curvature = centre - 0.25F * (far_beside + far_above_below);
    const float green_base = 0.625F * centre - 0.125F * diagonal;
    from_cross = saturate(from_cross + 0.5F * curvature);
    from_diagonal = saturate(from_diagonal + 0.75F * curvature);
    from_row = saturate(green_base + from_row - 0.125F * far_beside + 0.0625F * far_above_below);
    from_column =
        saturate(green_base + from_column - 0.125F * far_above_below + 0.0625F * far_beside);
  }

  return in_order(on_green ? from_row : centre, on_green ? centre : from_cross,
                  on_green ? from_column : from_diagonal, in_red_row);
}

inline constexpr float neutral_scale = 1.0F / 255;

/// For a row's even and odd columns.
struct RowScales {
  float even;
  float odd;
};

/// Reads a frame through a grade's levels and gains.
struct SampleReader {
  RawView raw;
  float black;
  float last_unclipped;  ///< Above it, a sample is white whatever its gain.
  Rgb scale{};
  const float* differences = nullptr;  ///< A `DifferencePlane`, for demosaics that follow edges.

  explicit SampleReader(const RawView& view, const Grade& grade = {})
      : raw(view),
        black(static_cast<float>(grade.black)),
        last_unclipped(static_cast<float>(grade.white_of(view.format) - 1)) {
    const auto scale_of = [&](std::size_t channel) {
      return static_cast<float>(grade.gains.at(view.format.pattern == Pattern::mono ? 1 : channel) /
                                (grade.white_of(view.format) - grade.black));
    };
    scale = {scale_of(0), scale_of(1), scale_of(2)};
  }

  /// Whether these are bytes with no levels or gains, which need only `neutral_scale`.
  [[nodiscard]] bool neutral_bytes() const {
    return raw.format.bits == 8 && black == 0 && last_unclipped == 254 &&
           scale.red == neutral_scale && scale.green == neutral_scale &&
           scale.blue == neutral_scale;
  }
  [[nodiscard]] STEREOSCOPE_PORTABLE RowScales row_scales(int y) const {
    const bool in_red_row = (y & 1) == red_row(raw.format.pattern);
    const float in_red_column = in_red_row ? scale.red : scale.green;
    const float beside = in_red_row ? scale.green : scale.blue;
    return red_column(raw.format.pattern) == 0 ? RowScales{in_red_column, beside}
                                               : RowScales{beside, in_red_column};
  }
  [[nodiscard]] STEREOSCOPE_PORTABLE float normalise(int sample, float factor) const {
    const auto value = static_cast<float>(sample);
    return value > last_unclipped ? 1 : saturate((value - black) * factor);
  }
  /// Of a mosaic or a mono frame.
  [[nodiscard]] STEREOSCOPE_PORTABLE float inside(int x, int y) const {
    const RowScales scales = row_scales(y);
    return normalise(read_sample(raw, x, y), (x & 1) == 0 ? scales.even : scales.odd);
  }
  /// The same, mirrored at the edges.
  [[nodiscard]] STEREOSCOPE_PORTABLE float at(int x, int y) const {
    return inside(mirror(x, raw.format.size.width), mirror(y, raw.format.size.height));
  }
  /// Of a colour frame.
  [[nodiscard]] STEREOSCOPE_PORTABLE Rgb pixel(int x, int y) const {
    return {normalise(read_sample(raw, 3 * x, y), scale.red),
            normalise(read_sample(raw, 3 * x + 1, y), scale.green),
            normalise(read_sample(raw, 3 * x + 2, y), scale.blue)};
  }
  [[nodiscard]] STEREOSCOPE_PORTABLE float difference(int x, int y) const {
    return differences[DifferencePlane(raw.format.size).index(x, y)];
  }
  [[nodiscard]] STEREOSCOPE_PORTABLE bool contains(int x, int y) const {
    return x >= 0 && y >= 0 && x < raw.format.size.width && y < raw.format.size.height;
  }
};

/// The colour of a source pixel; black outside the frame.
template <Demosaic Method>
STEREOSCOPE_PORTABLE Rgb source_colour(const SampleReader& source, int x, int y) {
  if (!source.contains(x, y)) return {0, 0, 0};
  const Pattern pattern = source.raw.format.pattern;
  if (pattern == Pattern::rgb) return source.pixel(x, y);
  if (pattern == Pattern::mono) {
    const float grey = source.at(x, y);
    return {grey, grey, grey};
  }
  return demosaic<Method>([&](int dx, int dy) { return source.at(x + dx, y + dy); },
                          [&](int dx, int dy) { return source.difference(x + dx, y + dy); },
                          (x & 1) == red_column(pattern), (y & 1) == red_row(pattern));
}

/// The colour between source pixels, with nothing cached. Positions start at -1.
template <Demosaic Method>
STEREOSCOPE_PORTABLE Rgb interpolated_colour(const SampleReader& source, const Tone& tone, float x,
                                             float y) {
  const int left = static_cast<int>(x + 1) - 1;
  const int top = static_cast<int>(y + 1) - 1;
  const float rightward = x - static_cast<float>(left);
  const float downward = y - static_cast<float>(top);
  Rgb sum{0, 0, 0};
  for (int corner = 0; corner < 4; ++corner) {
    const int dx = corner & 1;
    const int dy = corner >> 1;
    const float weight =
        (dx != 0 ? rightward : 1 - rightward) * (dy != 0 ? downward : 1 - downward);
    Rgb colour = source_colour<Method>(source, left + dx, top + dy);
    if (tone.active) colour = tone.apply(colour);
    sum = {sum.red + weight * colour.red, sum.green + weight * colour.green,
           sum.blue + weight * colour.blue};
  }
  return {saturate(sum.red), saturate(sum.green), saturate(sum.blue)};
}

/// Calls `visit` with the method as a compile-time constant.
template <typename Visit>
void with_method(Demosaic method, const Visit& visit) {
  if (method == Demosaic::bilinear)
    return visit(std::integral_constant<Demosaic, Demosaic::bilinear>{});
  if (method == Demosaic::malvar)
    return visit(std::integral_constant<Demosaic, Demosaic::malvar>{});
  if (method == Demosaic::directional)
    return visit(std::integral_constant<Demosaic, Demosaic::directional>{});
  visit(std::integral_constant<Demosaic, Demosaic::best>{});
}

/// The memory that the first passes of a demosaic fill.
constexpr std::size_t difference_floats(Size frame, Demosaic method) {
  const DifferencePlane plane(frame);
  return method == Demosaic::best ? SitePlanes::floats(plane) : plane.count();
}

inline SitePlanes site_planes(const RawFormat& format, float* memory) {
  return {memory, DifferencePlane(format.size),
          red_column(format.pattern) ^ red_row(format.pattern)};
}

}  // namespace stereoscope
