#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace stereoscope {

struct DroppedFiles {
  std::vector<std::string> sources;  ///< Left first.
  std::vector<std::filesystem::path> calibration;
};

/// By their names. Throws if they cannot be a calibration and at most two sources.
DroppedFiles sort_dropped_files(std::vector<std::string> paths);

}  // namespace stereoscope
