#pragma once

#include <cstdint>
#include <string>

namespace stereoscope {

/// The lowest `count` bytes of `value`, highest first.
inline std::string big_endian_bytes(std::uint64_t value, int count = 8) {
  std::string bytes;
  for (int shift = 8 * (count - 1); shift >= 0; shift -= 8)
    bytes += static_cast<char>(value >> shift);
  return bytes;
}

}  // namespace stereoscope
