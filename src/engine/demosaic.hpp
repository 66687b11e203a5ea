#pragma once

#include "core/mode.hpp"
#include "core/portable.hpp"
#include "core/unpack.hpp"

// The pixel maths of the `cuda` and `cpu` engines. Values run from 0 (black) to 1 (white).
// shaders/demosaic.comp says the same in GLSL.
namespace stereoscope {

/// How far a demosaic reads beyond its pixel.
inline constexpr int demosaic_reach = 2;

struct Rgb {
  float red;
  float green;
  float blue;
};

STEREOSCOPE_PORTABLE float saturate(float value) {
#ifdef __CUDA_ARCH__
  return __saturatef(value);
#else
  const float floored = value > 0 ? value : 0;
  return floored < 1 ? floored : 1;
#endif
}

/// One pixel's colour. `at(dx, dy)` gives the samples round it. There are no branches, so loops
/// over a row vectorise, and what a constant position does not need is compiled out.
template <Demosaic Method, typename At>
STEREOSCOPE_PORTABLE Rgb demosaic(const At& at, bool in_red_column, bool in_red_row) {
  const float centre = at(0, 0);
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

  const bool on_green = in_red_column != in_red_row;
  const float row_colour = on_green ? from_row : centre;
  const float other_colour = on_green ? from_column : from_diagonal;
  return {in_red_row ? row_colour : other_colour, on_green ? centre : from_cross,
          in_red_row ? other_colour : row_colour};
}

/// Reads any position of a frame, mirrored at its edges.
struct SampleReader {
  RawView raw;
  float scale;

  explicit SampleReader(const RawView& view)
      : raw(view), scale(1.0F / static_cast<float>(view.format.white())) {}

  [[nodiscard]] STEREOSCOPE_PORTABLE float normalise(int sample) const {
    return saturate(static_cast<float>(sample) * scale);
  }
  [[nodiscard]] STEREOSCOPE_PORTABLE float at(int x, int y, int channel = 0) const {
    const Size size = raw.format.size;
    const int index = mirror(x, size.width) * raw.format.channels() + channel;
    return normalise(read_sample(raw, index, mirror(y, size.height)));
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
  if (pattern == Pattern::rgb) return {source.at(x, y, 0), source.at(x, y, 1), source.at(x, y, 2)};
  if (pattern == Pattern::mono) {
    const float grey = source.at(x, y);
    return {grey, grey, grey};
  }
  return demosaic<Method>([&](int dx, int dy) { return source.at(x + dx, y + dy); },
                          (x & 1) == red_column(pattern), (y & 1) == red_row(pattern));
}

/// The colour between source pixels, with nothing cached. Positions start at -1.
template <Demosaic Method>
STEREOSCOPE_PORTABLE Rgb interpolated_colour(const SampleReader& source, float x, float y) {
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
    const Rgb colour = source_colour<Method>(source, left + dx, top + dy);
    sum = {sum.red + weight * colour.red, sum.green + weight * colour.green,
           sum.blue + weight * colour.blue};
  }
  return {saturate(sum.red), saturate(sum.green), saturate(sum.blue)};
}

}  // namespace stereoscope
