#pragma once

#include <filesystem>

#include "rig/geometry/rectified_rig.hpp"

namespace stereoscope {

/// Writes a pair's calibration under the first free name in the folder, and gives its path.
std::filesystem::path save_as_new_file(const RectifiedRig& pair,
                                       const std::filesystem::path& folder);

}  // namespace stereoscope
