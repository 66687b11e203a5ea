#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "image/pixel_format.hpp"

// Frames whose even columns are the left eye and whose odd columns are the right.
namespace stereoscope {

/// The samples of V4L2's Y8I, Y12I or Y16I. A row has two for each pixel: the left eye's, then the
/// right's.
std::optional<PixelFormat> interleaved_format_named(std::string_view name);

/// Whether one of those names is a word of this file name.
bool names_interleaved_format(std::string_view file_name);

/// Moves each row's even pixels to its left half and its odd pixels to its right half, in place.
/// The eyes are then where `split_frame(whole, Split::columns)` says.
void separate_columns(const RawFormat& whole, std::uint8_t* frame);

}  // namespace stereoscope
