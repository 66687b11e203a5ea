#pragma once

#include <array>
#include <optional>
#include <stereoscope/size.hpp>
#include <string>

// Lengths from disparities, in the unit of a `StereoGeometry`'s Q.
namespace stereoscope {

/// A pixel of the left picture.
struct MatchedPixel {
  Point at;
  double disparity = 0;
  double uncertainty = 0;  ///< Of the disparity; 0 if it is not known.
};

struct Length {
  double value = 0;
  /// One standard deviation, from the disparities' alone; 0 if it is not known.
  double uncertainty = 0;
};

using QMatrix = std::array<double, 16>;

// These give nothing for a point at infinity or beyond.

std::optional<std::array<double, 3>> position_of(const QMatrix& q, const MatchedPixel& pixel);
/// In a straight line from the left camera.
std::optional<Length> distance_to(const QMatrix& q, const MatchedPixel& pixel);
std::optional<Length> length_between(const QMatrix& q, const MatchedPixel& from,
                                     const MatchedPixel& to);

/// As "3.42 ± 0.11 m", "215 mm" or "12.5 units".
std::string to_string(Length length, std::optional<double> metres_per_unit);

}  // namespace stereoscope
