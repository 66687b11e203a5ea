#pragma once

#include "image/orientation.hpp"
#include "io/ros/ros_messages.hpp"
#include "rig/geometry/calibration.hpp"

namespace stereoscope::ros {

/// The `frame_id` of both eyes' messages: P places the right camera within the left one's frame.
inline constexpr std::string_view stereo_frame_id = "stereo_left_optical_frame";

/// Describes an eye's frames as they are stored, before any turn. Where ROS has no way to say what
/// the calibration does, and without one, it says "not calibrated".
CameraInfo to_camera_info(const RectifiedRig* rig, std::size_t eye, Size stored,
                          const Orientation& orientation);

/// Logs what `to_camera_info` has to assume: that a baseline of unknown unit is in metres.
void report_assumed_unit(const RectifiedRig* rig);

/// Describes the rectified frames of `info`, whose lens is its P.
CameraInfo of_rectified_frames(CameraInfo info);

/// Whether the two P describe whole frames that line up, with a baseline.
bool are_rectified_pair(const CameraInfo& left, const CameraInfo& right);

/// As a file that `load_calibration` reads, with the eye's region and binning.
CalibrationFile to_calibration_file(const CameraInfo& info, std::size_t eye);

}  // namespace stereoscope::ros
