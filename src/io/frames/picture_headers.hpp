#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "base/size.hpp"
#include "io/frames/stated_layout.hpp"

// What pictures say of themselves before their pixels. Any bytes are safe to give.
namespace stereoscope {

bool is_png(std::string_view start);
bool is_jpeg_picture(std::string_view start);
bool is_tiff(std::string_view start);
bool is_netpbm(std::string_view start);
bool is_webp(std::string_view start);

/// Of a PNG, JPEG, BMP or WebP.
std::optional<Size> size_in_header(std::string_view bytes);

/// The content of the first chunk of this type.
std::optional<std::string_view> png_chunk(std::string_view bytes, std::string_view type);
/// Whether a JPEG says that it is the first of several, as in an MPO file.
bool is_multi_picture(std::string_view jpeg);
/// The left and right JPEGs of an MPO. Pictures that do not say what they are may be a photograph's
/// gain map, so they count only if `untyped_too`. A picture that is missing is empty.
std::optional<std::array<std::string_view, 2>> stereo_pictures(std::string_view jpeg,
                                                               bool untyped_too);

/// From a JPEG's JPS descriptor, or a PNG's stereo_mode text. Nothing if it has none.
std::optional<StatedLayout> layout_in_header(std::string_view bytes);

/// The EXIF orientation of a PNG, JPEG or WebP, from 1 (upright, or no tag) to 8.
int orientation_in_header(std::string_view bytes);

}  // namespace stereoscope
