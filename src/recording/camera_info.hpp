#pragma once

#include "calib/calibration.hpp"
#include "core/orientation.hpp"
#include "recording/ros_messages.hpp"

namespace stereoscope::ros {

/// Describes an eye's frames as they are stored, before any turn. Where ROS has no way to say what
/// the calibration does, and without one, it says "not calibrated".
CameraInfo to_camera_info(const RectifiedRig* rig, std::size_t eye, Size stored,
                          const Orientation& orientation);

/// As a file that `load_calibration` reads.
CalibrationFile to_calibration_file(const CameraInfo& info, std::size_t eye);

}  // namespace stereoscope::ros
