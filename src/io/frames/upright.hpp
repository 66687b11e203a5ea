#pragma once

#include "image/raw_format.hpp"
#include "io/frames/stated_layout.hpp"

// Obeys an EXIF or TIFF orientation tag, from 1 (upright) to 8.
namespace stereoscope {

/// The mosaic's pattern turns with the frame.
RawFormat upright_format(RawFormat stored, int orientation);
/// Where the eyes are once the frame is turned.
StatedLayout upright_layout(StatedLayout stored, int orientation);
/// Writes a frame of `upright_format`. It must not be packed.
void turn_upright(const RawView& stored, int orientation, std::uint8_t* out);

}  // namespace stereoscope
