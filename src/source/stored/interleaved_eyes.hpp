#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "source/stored/file_reader.hpp"

namespace stereoscope {

/// `options`, completed by what --pixel-format says of these files; an empty name says nothing.
/// With Y8I, Y12I and Y16I, a size is one eye's, as in V4L2. Throws for an unknown name.
FileOptions with_pixel_format(FileOptions options, std::string_view name,
                              const std::vector<std::string>& sources);

}  // namespace stereoscope
