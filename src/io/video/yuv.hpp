#pragma once

#include "image/surface.hpp"

namespace stereoscope::video {

struct YuvFormat {
  Size size;                      ///< If it is larger than the picture, the edges are repeated.
  bool full_colour = false;       ///< 4:4:4. Otherwise 4:2:0, with colour in the middle of a 2x2.
  std::size_t row_alignment = 1;  ///< In bytes.
};

/// The planes Y, Cb and Cr of an 8-bit picture, in BT.601's limited range. FFmpeg assumes that
/// where a stream does not say, and neither Y4M nor every encoder can say.
std::vector<std::uint8_t> to_yuv(const ImageView& picture, const YuvFormat& format);

}  // namespace stereoscope::video
