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
  std::string doubt;
  /// Whether another picture of this size follows, as in Motion JPEG.
  bool starts_video = false;
};

/// What a picture's header says, unchecked. Throws an Error that starts with `name` if it has none.
Size picture_size(std::string_view bytes, std::string_view name);

/// Decodes a JPEG, PNG, TIFF, BMP or WebP into `room`. Throws an Error that starts with `name` for
/// damage and, before decoding, for a size that passes the limits or is not `expected`.
DecodedPicture decode_picture(std::string_view bytes, std::string_view name, std::string& room,
                              std::optional<Size> expected = {});

}  // namespace stereoscope
