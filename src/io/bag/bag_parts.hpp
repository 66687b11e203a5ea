#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace stereoscope {

/// The files of the bag that a file, a folder or a glob stands for, in order. Empty if it is none.
std::vector<std::filesystem::path> find_bag_parts(const std::string& source);

}  // namespace stereoscope
