#pragma once

#include "source/pair_reader.hpp"

namespace stereoscope {

/// One or two sources, each a file, folder or glob.
std::unique_ptr<PairReader> open_files(const std::vector<std::string>& sources,
                                       const FileOptions& options);

/// The two eyes of one frame, as views of it. Throws if it cannot be halved.
std::vector<EyeInfo> split_frame(const EyeInfo& whole, Split split);

}  // namespace stereoscope
