#pragma once

#include <string_view>

#include "image/raw_format.hpp"

namespace stereoscope {

/// What a name such as scene_2592x1536_8bit_GRBG.raw says.
RawOptions options_in_name(std::string_view file_name);

}  // namespace stereoscope
