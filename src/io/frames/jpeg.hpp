#pragma once

#include "io/frames/decode_picture.hpp"

namespace stereoscope {

/// For a JPEG whose header has this size, which has been checked. Leaves the orientation upright.
DecodedPicture decode_jpeg(std::string_view bytes, std::string_view name, Size size,
                           std::string& room);

}  // namespace stereoscope
