#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace stereoscope {

/// The files and folders in a folder that are not hidden, in any order. Empty if it cannot be read.
std::vector<std::filesystem::path> entries_of(const std::filesystem::path& folder);

/// The pattern for `expand_glob` that matches this very path.
std::string escape_for_glob(const std::filesystem::path& path);

}  // namespace stereoscope
