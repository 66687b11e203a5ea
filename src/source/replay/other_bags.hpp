#pragma once

#include <filesystem>
#include <vector>

// ROS bags that are not plain MCAP files.
namespace stereoscope {

/// By its name, or else by its first bytes.
bool is_other_bag(const std::filesystem::path& file);

/// Throws, with the command that converts it, if any of a source's files is one.
void refuse_other_bags(const std::filesystem::path& source,
                       const std::vector<std::filesystem::path>& files);

}  // namespace stereoscope
