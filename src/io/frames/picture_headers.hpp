#pragma once

#include <optional>
#include <string_view>

#include "base/size.hpp"

// What pictures say of themselves before their pixels. Any bytes are safe to give.
namespace stereoscope {

bool is_png(std::string_view start);
bool is_jpeg_picture(std::string_view start);
bool is_tiff(std::string_view start);
bool is_webp(std::string_view start);

/// Of a PNG, JPEG, BMP or WebP.
std::optional<Size> size_in_header(std::string_view bytes);

/// The content of the first chunk of this type.
std::optional<std::string_view> png_chunk(std::string_view bytes, std::string_view type);
/// Whether a JPEG says that it is the first of several, as in an MPO file.
bool is_multi_picture(std::string_view jpeg);

/// The EXIF orientation of a PNG, JPEG or WebP, from 1 (upright, or no tag) to 8.
int orientation_in_header(std::string_view bytes);

}  // namespace stereoscope
