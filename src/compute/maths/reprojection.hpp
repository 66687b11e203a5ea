#pragma once

#include <array>
#include <cmath>
#include <cstddef>

#include "base/portable.hpp"
#include "base/size.hpp"

namespace stereoscope {

/// In the left rectified camera's frame: x right, y down, z ahead.
struct ScenePoint {
  float x;
  float y;
  float z;

  [[nodiscard]] STEREOSCOPE_PORTABLE bool known() const { return z < INFINITY; }
};

/// From a pixel and its disparity to a point in space.
class Reprojection {
 public:
  /// `q` is a `StereoGeometry`'s. Its lengths are multiplied by `scale`.
  Reprojection(const std::array<double, 16>& q, double scale)
      : x_(q.data(), scale), y_(&q[4], scale), z_(&q[8], scale), w_(&q[12], 1) {}

  /// Not a number where the disparity is unknown, or is that of infinity or beyond.
  [[nodiscard]] STEREOSCOPE_PORTABLE ScenePoint at(int column, int row, float disparity) const {
    const auto x = static_cast<float>(column);
    const auto y = static_cast<float>(row);
    const float w = w_.times(x, y, disparity);
    if (!(w > 0 && w < INFINITY)) return {NAN, NAN, NAN};
    return {x_.times(x, y, disparity) / w, y_.times(x, y, disparity) / w,
            z_.times(x, y, disparity) / w};
  }

 private:
  struct Row {
    Row(const double* values, double scale)
        : by_x(static_cast<float>(scale * values[0])),
          by_y(static_cast<float>(scale * values[1])),
          by_disparity(static_cast<float>(scale * values[2])),
          offset(static_cast<float>(scale * values[3])) {}

    [[nodiscard]] STEREOSCOPE_PORTABLE float times(float x, float y, float disparity) const {
      return by_x * x + by_y * y + by_disparity * disparity + offset;
    }

    float by_x, by_y, by_disparity, offset;
  };

  Row x_, y_, z_, w_;
};

/// A whole picture's worth, in one kind of memory.
struct ReprojectionJob {
  Reprojection reprojection;
  Size size;
  const float* disparity;
  float* depth;
  ScenePoint* points;  ///< May be null.

  STEREOSCOPE_PORTABLE void do_pixel(int x, int y) const {
    const std::size_t index = static_cast<std::size_t>(y) * size.width + x;
    const ScenePoint point = reprojection.at(x, y, disparity[index]);
    depth[index] = point.known() ? point.z : INFINITY;
    if (points != nullptr) points[index] = point;
  }
};

}  // namespace stereoscope
