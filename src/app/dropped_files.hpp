#pragma once

#include "app/options.hpp"

namespace stereoscope {

/// The options with dropped files as their sources, their calibration, or both. How frames are
/// read stays as it was. Throws if the files cannot be one or two sources.
Options with_dropped_files(Options options, std::vector<std::string> paths);

}  // namespace stereoscope
