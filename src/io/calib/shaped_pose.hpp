#pragma once

#include <optional>

#include "io/calib/shaped_cameras.hpp"

namespace stereoscope {

struct ShapedPose {
  cv::Affine3d left_to_right;
  ShapedValues values;  ///< What it came from; the last holds a translation.
};

/// From one transform between the cameras, or from one for each camera. Warns of what it assumes.
/// `direction` is that of --calib-keys, or empty.
std::optional<ShapedPose> find_pose(const ReadContext& context,
                                    const std::vector<ShapedValue>& values,
                                    const ShapedCameras& cameras, const std::string& direction);

}  // namespace stereoscope
