#pragma once

#include <array>
#include <optional>

#include "image/raw_format.hpp"

// From samples to display values: levels and gains, the demosaic, a matrix, then gamma.
namespace stereoscope {

/// Row by row; it multiplies the column (red, green, blue).
using ColourMatrix = std::array<double, 9>;
inline constexpr ColourMatrix identity_matrix{1, 0, 0, 0, 1, 0, 0, 0, 1};

/// Red's gain, then blue's.
using WhiteBalance = std::array<double, 2>;
inline constexpr double least_gain = 1.0 / 16;
inline constexpr double most_gain = 16;

struct Gamma {
  static constexpr double least = 0.2;
  static constexpr double most = 5;

  double power = 1;  ///< Light is raised to its inverse, unless `srgb` is set.
  bool srgb = false;

  bool operator==(const Gamma&) const = default;
};

/// What a file says its samples mean.
struct FileLevels {
  int black = 0;
  int white = 0;
  WhiteBalance red_blue_gains{1, 1};
  ColourMatrix matrix = identity_matrix;
  Gamma gamma;
};

/// What the user asks of both eyes. What is empty is as the file says, or else neutral.
struct ColourSettings {
  std::optional<int> black;
  std::optional<int> white;
  std::optional<WhiteBalance> white_balance;
  bool auto_white_balance = false;
  std::optional<ColourMatrix> matrix;
  std::optional<Gamma> gamma;
  bool match_gain = false;  ///< Scales the right eye to the left's brightness.

  bool operator==(const ColourSettings&) const = default;
};

/// What is done to one eye's samples. As it starts, it changes nothing.
struct Grade {
  int black = 0;
  int white = 0;  ///< 0 for the format's own.
  std::array<double, 3> gains{1, 1, 1};
  ColourMatrix matrix = identity_matrix;
  Gamma gamma;

  [[nodiscard]] int white_of(const RawFormat& format) const {
    return white > 0 ? white : format.white();
  }
  bool operator==(const Grade&) const = default;
};

}  // namespace stereoscope
