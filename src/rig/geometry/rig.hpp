#pragma once

#include <array>
#include <opencv2/core/affine.hpp>
#include <optional>
#include <string>
#include <vector>

#include "base/size.hpp"
#include "rig/geometry/lens.hpp"

namespace stereoscope {

/// OpenCV's R1 and P1: the camera turned to its rectified direction, and its ideal lens.
struct Rectification {
  cv::Matx33d rotation;
  cv::Matx34d projection;
  std::optional<Size> size;  ///< Of the rectified view, if not the camera's.
};

/// Where the calibration says that the frames lie on the sensor.
struct StatedWindow {
  std::array<int, 2> binning{1, 1};
  cv::Rect region;  ///< In calibrated pixels; all zeros for the whole sensor.
};

struct RigCamera {
  std::string name;
  Lens lens;
  std::optional<Size> size;
  std::optional<Rectification> rectification;
  StatedWindow window;
};

/// What every file format is read into.
struct StereoRig {
  std::string files;               ///< For messages.
  std::vector<RigCamera> cameras;  ///< Left, then right; or a lone camera.
  std::optional<cv::Affine3d> left_to_right;
  std::optional<double> unit;  ///< Metres in one unit of the baseline, if known.
  bool corrected = false;      ///< R was fitted to pictures, with this very P.
};

}  // namespace stereoscope
