#pragma once

#include <bit>
#include <cstdint>

#include "base/portable.hpp"
#include "image/colour.hpp"

// What follows the demosaic. shaders/demosaic.comp says the same in GLSL.
namespace stereoscope {

/// Values run from 0 (black) to 1 (white).
struct Rgb {
  float red;
  float green;
  float blue;
};

STEREOSCOPE_PORTABLE float saturate(float value) {
#ifdef __CUDA_ARCH__
  return __saturatef(value);
#else
  // As integers, for which GCC has a vector minimum and maximum. For floats it compares and
  // selects.
  constexpr auto one = std::bit_cast<std::int32_t>(1.0F);
  const auto bits = std::bit_cast<std::int32_t>(value);
  const std::int32_t floored = bits > 0 ? bits : 0;
  return std::bit_cast<float>(floored < one ? floored : one);
#endif
}

/// For a base from 0 to 1, to within 1e-5. Unlike std::pow, it vectorises.
STEREOSCOPE_PORTABLE float power(float base, float exponent) {
#ifdef __CUDA_ARCH__
  return __powf(base, exponent);
#else
  constexpr int mantissa_bits = 23;
  constexpr float ln_2 = 0.69314718F;
  // The base is 2^octave times a number between the square roots of 1/2 and 2, where the series
  // for the logarithm converges fast.
  const auto bits = std::bit_cast<std::int32_t>(base);
  const int octave = (bits - std::bit_cast<std::int32_t>(0.70710678F)) >> mantissa_bits;
  const auto near_one = std::bit_cast<float>(bits - (octave << mantissa_bits));
  const float t = (near_one - 1) / (near_one + 1);
  const float log_2 = static_cast<float>(octave) +
                      t * (2 / ln_2 + t * t * (2 / (3 * ln_2) + t * t * (2 / (5 * ln_2))));
  const float product = exponent * log_2 > -100 ? exponent * log_2 : -100;
  const int whole = static_cast<int>(product - 0.5F);
  const float x = (product - static_cast<float>(whole)) * ln_2;
  const float fraction = 1 + x * (1 + x * (1.0F / 2 + x * (1.0F / 6 + x * (1.0F / 24 + x / 120))));
  return std::bit_cast<float>(std::bit_cast<std::int32_t>(fraction) + (whole << mantissa_bits));
#endif
}

/// A grade's matrix and gamma.
struct Tone {
  bool active = false;
  Rgb to_red{};
  Rgb to_green{};
  Rgb to_blue{};
  // Up to `toe` the curve is a line of `slope`; then (1 + lift) * light^exponent - lift.
  float toe = 0;
  float slope = 1;
  float lift = 0;
  float exponent = 1;

  explicit Tone(const Grade& grade)
      : active(grade.matrix != identity_matrix || grade.gamma != Gamma{}),
        to_red(row_of(grade.matrix, 0)),
        to_green(row_of(grade.matrix, 1)),
        to_blue(row_of(grade.matrix, 2)),
        exponent(static_cast<float>(1 / grade.gamma.power)) {
    if (!grade.gamma.srgb) return;
    toe = 0.0031308F;
    slope = 12.92F;
    lift = 0.055F;
    exponent = 1 / 2.4F;
  }

  [[nodiscard]] STEREOSCOPE_PORTABLE float encode(float light) const {
    const float curved = saturate((1 + lift) * power(light, exponent) - lift);
    return light <= toe ? slope * light : curved;
  }

  [[nodiscard]] STEREOSCOPE_PORTABLE Rgb mix_unclamped(const Rgb& colour) const {
    return {mixed(to_red, colour), mixed(to_green, colour), mixed(to_blue, colour)};
  }

  [[nodiscard]] STEREOSCOPE_PORTABLE Rgb apply(const Rgb& colour) const {
    const Rgb light = mix_unclamped(colour);
    return {encode(saturate(light.red)), encode(saturate(light.green)),
            encode(saturate(light.blue))};
  }

 private:
  static Rgb row_of(const ColourMatrix& matrix, std::size_t row) {
    return {static_cast<float>(matrix.at(3 * row)), static_cast<float>(matrix.at(3 * row + 1)),
            static_cast<float>(matrix.at(3 * row + 2))};
  }

  STEREOSCOPE_PORTABLE static float mixed(const Rgb& weights, const Rgb& colour) {
    return weights.red * colour.red + weights.green * colour.green + weights.blue * colour.blue;
  }
};

}  // namespace stereoscope
