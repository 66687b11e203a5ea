#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "compute/maths/tile.hpp"

namespace stereoscope {

template <typename Value>
using TileRow = std::array<Value, tile_width>;

/// Where one row of a tile reads in its box.
struct alignas(32) Taps {
  TileRow<int> offsets;  ///< Of the upper left of the four pixels, in floats.
  TileRow<float> rightward;
  TileRow<float> downward;
};

/// Interpolates a whole row of a tile in a box of four floats a pixel, with `pitch` floats a row.
/// Writes RGBA of `depth` bits.
void blend_row(const float* box, std::ptrdiff_t pitch, const Taps& taps, int depth,
               std::uint8_t* out);

/// Turns a whole row of a tile from four floats a pixel into RGBA of `depth` bits.
void quantise_row(const float* colours, int depth, std::uint8_t* out);

}  // namespace stereoscope
