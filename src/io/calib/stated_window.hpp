#pragma once

#include "io/calib/reading.hpp"

// The region and binning that a calibration itself gives, as ROS's CameraInfo does for each eye.
namespace stereoscope {

/// From `binning_x`, `binning_y` and `roi`, each after the prefix.
StatedWindow read_stated_window(const Reading& reading, const Document& document,
                                const std::string& prefix = "");

/// The user's --binning and --crop, and for what they leave open, the camera's own.
SensorWindow window_for(const Reading& reading, const RigCamera& camera, Size frame);

}  // namespace stereoscope
