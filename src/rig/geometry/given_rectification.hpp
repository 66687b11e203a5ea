#pragma once

#include "rig/geometry/calibration.hpp"
#include "rig/geometry/rig.hpp"

namespace stereoscope {

/// Where two projection matrices put the right camera, seen from the left one.
cv::Vec2d baseline_in(const cv::Matx34d& left, const cv::Matx34d& right);

/// A camera whose frames are rectified already.
RigCamera ideal_camera(std::string name, const cv::Matx34d& projection, std::optional<Size> size);

/// Two such cameras, side by side.
StereoRig already_rectified(const cv::Matx33d& left, const cv::Matx33d& right, double baseline,
                            std::optional<Size> size);

/// Whether the camera's own rectification leaves every pixel where it is.
bool changes_nothing(const Lens& lens, const Rectification& rectification);

/// The files' own R and P, tested against each other and against the pose, and mended where that
/// is certain. Nothing if the files lack them, or if only the pose can rectify.
std::optional<std::vector<Rectification>> given_rectification(const StereoRig& rig, Size left_size,
                                                              CalibrationReport& report);

}  // namespace stereoscope
