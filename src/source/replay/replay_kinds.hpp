#pragma once

#include <filesystem>
#include <vector>

#include "source/replay/replay.hpp"

namespace stereoscope {

/// Null unless the file is laid out as we write it. A copy that another program made is a bag.
std::unique_ptr<Replay> open_own_recording(const std::filesystem::path& path,
                                           const FileOptions& overrides);

/// The files are the parts of one bag, in order.
std::unique_ptr<Replay> open_bag(const std::string& name,
                                 const std::vector<std::filesystem::path>& paths,
                                 const ReplayOptions& options);

}  // namespace stereoscope
