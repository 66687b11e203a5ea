#pragma once

#include "source/pair_reader.hpp"

namespace stereoscope {

/// One or two sources, each a file, folder or glob.
std::unique_ptr<PairReader> open_files(const std::vector<std::string>& sources,
                                       const FileOptions& options);

}  // namespace stereoscope
