#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>

#include "image/colour.hpp"

namespace stereoscope {

/// Rescales the word at `sample`, so that `from`'s black and white become `to`'s.
inline void rescale_levels(std::uint8_t* sample, const FileLevels& from, const FileLevels& to) {
  if (from.white <= from.black) return;
  std::uint16_t word = 0;
  std::memcpy(&word, sample, sizeof word);
  const double share =
      (word - static_cast<double>(from.black)) / (static_cast<double>(from.white) - from.black);
  const double value = to.black + share * (static_cast<double>(to.white) - to.black);
  word = static_cast<std::uint16_t>(std::clamp(value + 0.5, 0.0, 65535.0));
  std::memcpy(sample, &word, sizeof word);
}

}  // namespace stereoscope
