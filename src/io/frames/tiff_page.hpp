#pragma once

#include <tiffio.h>

#include <cstdint>
#include <string>
#include <string_view>

#include "base/unique_handle.hpp"
#include "image/raw_format.hpp"
#include "io/frames/decode_picture.hpp"

// The page that a TIFF handle is at, through libtiff. OpenCV would walk to it from the first page,
// and turn it without saying so.
namespace stereoscope::tiff {

void close(TIFF* tiff) noexcept;
using Handle = UniqueHandle<TIFF*, close>;

/// Empty for a damaged file.
Handle open(const std::string& path);

Size page_size(TIFF* tiff);
/// The tag, from 1 (upright) to 8.
int page_orientation(TIFF* tiff);
/// Mono or RGB, of 8 or 16 bits. Throws if that passes the limits or cannot be decoded.
RawFormat page_format(TIFF* tiff, std::string_view name);
/// Writes a frame of `page_format`, as stored.
void read_page(TIFF* tiff, std::string_view name, std::uint8_t* out);

/// Of the first page of a TIFF in memory.
Size first_size(std::string_view bytes, std::string_view name);
DecodedPicture decode_first(std::string_view bytes, std::string_view name, std::string& scratch);

}  // namespace stereoscope::tiff
