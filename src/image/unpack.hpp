#pragma once

#include <cstdint>

#include "base/portable.hpp"
#include "image/raw_format.hpp"

namespace stereoscope {

/// Sample `index` of a row. Words keep any bits above `bits`, so that they show as clipped.
STEREOSCOPE_PORTABLE int read_sample(const std::uint8_t* row, int index, int bits,
                                     Packing packing) {
  if (bits == 8) return row[index];
  if (!is_packed(packing)) {
    const std::uint8_t* word = row + index + index;
    if (packing == Packing::big_endian) return word[0] << 8 | word[1];
    const int value = word[0] | word[1] << 8;
    return packing == Packing::msb ? value >> (16 - bits) : value;
  }
  if (packing == Packing::pfnc) {
    const int bit = index * bits;
    const std::uint8_t* bytes = row + (bit >> 3);
    return ((bytes[0] | bytes[1] << 8) >> (bit & 7)) & ((1 << bits) - 1);
  }
  if (packing == Packing::mipi && bits == 10) {
    const int group = (index >> 2) * 5;
    const int place = index & 3;
    return row[group + place] << 2 | ((row[group + 4] >> (2 * place)) & 3);
  }
  // Two samples in three bytes: GigE puts their low bits in the middle byte, MIPI in the last.
  const int group = (index >> 1) * 3;
  const int place = index & 1;
  const bool gige = packing == Packing::gige;
  const int high = row[group + (gige ? 2 * place : place)];
  const int low = row[group + (gige ? 1 : 2)] >> (4 * place);
  return high << (bits - 8) | (low & ((1 << (bits - 8)) - 1));
}

STEREOSCOPE_PORTABLE int read_sample(const RawView& raw, int index, int y) {
  return read_sample(raw.row(y), index, raw.format.bits, raw.format.packing);
}

/// Reflects a position about the first and last pixel, which keeps a mosaic's colours in step.
STEREOSCOPE_PORTABLE int mirror(int position, int length) {
  if (position < 0) position = -position;
  if (position >= length) position = 2 * length - 2 - position;
  return position < 0 ? 0 : position;
}

}  // namespace stereoscope
