#pragma once

#include <array>
#include <stereoscope/picture_options.hpp>

#include "image/raw_format.hpp"

// From samples to display values: levels and gains, the demosaic, a matrix, then gamma.
namespace stereoscope {

/// What a file says its samples mean.
struct FileLevels {
  int black = 0;
  int white = 0;
  WhiteBalance red_blue_gains{1, 1};
  ColourMatrix matrix = identity_matrix;
  Gamma gamma;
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
