#pragma once

#include <array>
#include <optional>
#include <stereoscope/size.hpp>

namespace stereoscope {

/// How the pixels of a pair's pictures map to space, in OpenCV's terms. Matrices are row by row.
struct StereoGeometry {
  using Projection = std::array<double, 12>;

  bool rectified = false;
  /// 3x4, from the left rectified camera's frame to each picture. Empty for unrectified pictures
  /// and for remap tables that come without them; `p2` also for a mono camera or with no baseline.
  std::optional<Projection> p1;
  std::optional<Projection> p2;
  /// 4x4, from (x, y, disparity, 1) to a point in space, as `cv::reprojectImageTo3D` takes it.
  /// Disparity is left x minus right x, or y in a vertical rig. Empty unless the pictures line up.
  std::optional<std::array<double, 16>> q;
  /// Metres in one unit of `p2` and `q`. Empty if neither the calibration nor `--unit` says.
  std::optional<double> metres_per_unit;
  /// For each eye, a rectangle in which every pixel comes from the frame.
  std::array<Rectangle, 2> valid{};

  bool operator==(const StereoGeometry&) const = default;
};

}  // namespace stereoscope
