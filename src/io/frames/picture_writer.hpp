#pragma once

#include <stereoscope/options.hpp>
#include <string>

#include "image/surface.hpp"
#include "io/frames/stated_layout.hpp"

namespace stereoscope {

struct PictureStyle {
  bool grey = false;    ///< One channel, with the luma of any colour. Otherwise RGB.
  StatedLayout layout;  ///< The file says so, if it has a split.
};

/// At the image's depth.
std::string encode_png(ImageView image, const PictureStyle& style);
/// The image has 8 bits a channel.
std::string encode_jpeg(ImageView image, const PictureStyle& style);

inline std::string encode_picture(ImageView image, PictureFormat format,
                                  const PictureStyle& style) {
  return format == PictureFormat::jpeg ? encode_jpeg(image, style) : encode_png(image, style);
}

}  // namespace stereoscope
