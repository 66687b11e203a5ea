#pragma once

#include <array>
#include <optional>
#include <vector>

#include "image/surface.hpp"

namespace stereoscope::health {

/// The disparities of a reduced pair. Positions are in the left eye's rectified pixels.
struct DisparityPreview {
  /// Covers the left eye's whole view. Near is red, far is blue, and no match is transparent.
  Image image;
  Size view;                       ///< The left eye's.
  std::vector<float> disparities;  ///< For each pixel of `image`, in the view's pixels; or NaN.

  /// What turns a disparity into a distance.
  struct Scale {
    std::array<double, 2> focal;
    std::array<double, 2> centre;
    double depth_times_disparity;
  };
  std::optional<Scale> scale;  ///< Nothing for ready tables, or with no calibration.

  /// Counted from that of a point infinitely far, where the calibration says what that is.
  [[nodiscard]] std::optional<double> disparity_at(double x, double y) const;
  /// Along the left camera's axis, in the calibration's unit.
  [[nodiscard]] std::optional<double> depth_at(double x, double y) const;
  /// In a straight line from the left camera, in the calibration's unit.
  [[nodiscard]] std::optional<double> distance_at(double x, double y) const;
};

}  // namespace stereoscope::health
