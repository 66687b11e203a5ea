#pragma once

#include "source/pair_reader.hpp"

namespace stereoscope {

/// One or two sources, each a file, folder or glob.
std::unique_ptr<PairReader> open_files(const std::vector<std::string>& sources,
                                       const FileOptions& options);

/// Logs what was found.
std::unique_ptr<PairReader> open_data_set(const DataSet& data_set, const FileOptions& options);

/// `options`, completed by what --pixel-format says of these files; an empty name says nothing.
/// With Y8I, Y12I and Y16I, a size is one eye's, as in V4L2. Throws for an unknown name.
FileOptions with_pixel_format(FileOptions options, std::string_view name,
                              const std::vector<std::string>& sources);

}  // namespace stereoscope
