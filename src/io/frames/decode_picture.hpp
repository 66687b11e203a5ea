#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "image/raw_format.hpp"

namespace stereoscope {

struct DecodedPicture {
  /// Mono or RGB, of 8 or 16 bits, without padding, and not turned.
  RawView frame;
  /// The EXIF tag, from 1 (upright) to 8.
  int orientation = 1;
  /// A warning, where a flaw may be damage or only the camera's habit. Usually empty.
  std::string warning;
  /// Whether another picture of this size follows, as in Motion JPEG.
  bool starts_video = false;
};

/// What a picture's header says, unchecked. Throws an Error that starts with `name` if it has none.
Size picture_size(std::string_view bytes, std::string_view name);

/// Decodes a JPEG, PNG, TIFF, BMP or WebP into `scratch`. Throws an Error that starts with `name`
/// for damage and, before decoding, for a size that passes the limits or is not `expected`.
DecodedPicture decode_picture(std::string_view bytes, std::string_view name, std::string& scratch,
                              std::optional<Size> expected = {});

/// For a JPEG whose header has this size, which has been checked. Leaves the orientation upright.
DecodedPicture decode_jpeg(std::string_view bytes, std::string_view name, Size size,
                           std::string& scratch);

/// Of a TIFF's first page.
Size tiff_size(std::string_view bytes, std::string_view name);
DecodedPicture decode_tiff(std::string_view bytes, std::string_view name, std::string& scratch);

}  // namespace stereoscope
