#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace stereoscope {

/// The frame files that a file name, folder or glob stands for, without strays. They are in the
/// order of the times in their names, or else in natural order. Throws if there are none.
std::vector<std::filesystem::path> list_frame_files(const std::string& source);

/// The name of one of those files, without its folder; empty if there is none. Logs nothing.
std::string first_file_name(const std::string& source);

}  // namespace stereoscope
