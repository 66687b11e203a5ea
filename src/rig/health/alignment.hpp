#pragma once

#include <cstddef>
#include <string>

namespace stereoscope::health {

inline constexpr double most_vertical_error_px = 0.5;

/// How the rows of matched points differ: the right eye's less the left's, in rectified pixels.
struct Alignment {
  double error_px = 0;       ///< The median absolute difference.
  double offset_px = 0;      ///< At the centre. Positive if the right picture lies lower.
  double roll_deg = 0;       ///< Positive if the right picture is turned clockwise.
  double scale_percent = 0;  ///< Positive if the right picture is the larger.
  double rest_px = 0;        ///< The error that those three leave.
  std::size_t points = 0;
  /// One camera is above the other, so all this is of columns, and the offset is to the right.
  bool columns = false;
};

/// As "1.02 px (offset +1.00 px, roll -0.02 deg, scale +0.01%)".
std::string to_string(const Alignment& alignment);

}  // namespace stereoscope::health
