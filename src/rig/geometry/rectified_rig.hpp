#pragma once

#include <array>
#include <vector>

#include "rig/geometry/rig.hpp"
#include "rig/geometry/sensor_window.hpp"

namespace stereoscope {

/// A rig as it is used: the camera of each eye has its size and its rectification.
struct RectifiedRig {
  StereoRig rig;                ///< In calibrated pixels.
  std::vector<WindowFit> fits;  ///< From those to each eye's frames.
  bool one_view = false;        ///< The eyes' windows differ, so both show the left one's view.

  [[nodiscard]] Size view_size(std::size_t eye) const;
  /// Into the pixels of the eye's table.
  [[nodiscard]] cv::Matx34d projection(std::size_t eye) const;
  /// In the pixels of the eye's frames and table; it has no size of its own.
  [[nodiscard]] RigCamera as_used(std::size_t eye) const;
  [[nodiscard]] RemapTable table(std::size_t eye) const;

  // The rest is for a pair.

  /// Where the right camera stands, seen from the left one's rectified view.
  [[nodiscard]] cv::Vec3d baseline() const;
  /// With each eye's rectified rays turned, and the pose between the cameras to match.
  [[nodiscard]] RectifiedRig turned(const std::array<cv::Matx33d, 2>& turns) const;
};

}  // namespace stereoscope
