#pragma once

#include "image/raw_format.hpp"

// What an EXIF or TIFF orientation tag, from 1 (upright) to 8, does to a frame that is not packed.
namespace stereoscope {

/// The mosaic's pattern turns with the frame.
RawFormat upright_format(RawFormat stored, int orientation);

/// Writes a frame of `upright_format`.
void turn_upright(const RawView& stored, int orientation, std::uint8_t* out);

}  // namespace stereoscope
