#pragma once

#include <stereoscope/calibrate_options.hpp>
#include <string>
#include <vector>

#include "rig/geometry/rig.hpp"

namespace stereoscope {

/// The models that a format's own readers know.
std::vector<FitModel> models_of(RigFormat format);

/// The content of each file: one a camera for ROS, and else one. The rig is in metres and has its
/// sizes. `comments` are single lines.
std::vector<std::string> rig_as_files(const StereoRig& rig, RigFormat format,
                                      const std::vector<std::string>& comments = {});

}  // namespace stereoscope
