#pragma once

#include <cstddef>
#include <cstdint>
#include <stereoscope/source_options.hpp>
#include <string>
#include <string_view>

#include "base/names.hpp"
#include "base/size.hpp"

namespace stereoscope {

constexpr bool is_mosaic(Pattern pattern) { return pattern < Pattern::mono; }
constexpr int red_column(Pattern mosaic) { return static_cast<int>(mosaic) & 1; }
constexpr int red_row(Pattern mosaic) { return static_cast<int>(mosaic) >> 1; }

/// The pattern that starts at (x, y) of a frame.
constexpr Pattern pattern_at(Pattern pattern, int x, int y) {
  if (!is_mosaic(pattern)) return pattern;
  return static_cast<Pattern>(static_cast<int>(pattern) ^ (x & 1) ^ ((y & 1) << 1));
}

constexpr bool is_packed(Packing packing) { return packing >= Packing::pfnc; }

/// The fewest samples that fill a whole number of bytes.
struct SampleGroup {
  int samples;
  int bytes;
};

struct RawFormat {
  Size size;
  Pattern pattern = Pattern::mono;
  int bits = 8;
  Packing packing = Packing::none;
  std::size_t padded_stride = 0;  ///< Bytes from row to row; 0 when rows have no padding.
  int white_level = 0;            ///< The sample shown as white; 0 for full scale.

  [[nodiscard]] constexpr int channels() const { return pattern == Pattern::rgb ? 3 : 1; }
  [[nodiscard]] constexpr int white() const {
    return white_level > 0 ? white_level : (1 << bits) - 1;
  }
  [[nodiscard]] constexpr SampleGroup group() const {
    if (bits == 8) return {1, 1};
    if (!is_packed(packing)) return {1, 2};
    return bits == 12 || packing == Packing::gige ? SampleGroup{2, 3} : SampleGroup{4, 5};
  }
  [[nodiscard]] constexpr std::size_t row_bytes() const {
    if (packing == Packing::pfnc)
      return static_cast<std::size_t>(divide_up(size.width * channels() * bits, 8));
    return static_cast<std::size_t>(divide_up(size.width * channels(), group().samples)) *
           static_cast<std::size_t>(group().bytes);
  }
  [[nodiscard]] constexpr std::size_t stride() const {
    return padded_stride > 0 ? padded_stride : row_bytes();
  }
  /// What a frame takes in a file, the last row's padding included.
  [[nodiscard]] constexpr std::size_t frame_bytes() const {
    return stride() * static_cast<std::size_t>(size.height);
  }
  /// From the first sample to the last.
  [[nodiscard]] constexpr std::size_t used_bytes() const {
    return frame_bytes() - stride() + row_bytes();
  }
  constexpr bool operator==(const RawFormat&) const = default;
};

/// Pixels that someone else owns, in host or device memory.
struct RawView {
  const std::uint8_t* data = nullptr;
  RawFormat format;

  [[nodiscard]] constexpr const std::uint8_t* row(int y) const {
    return data + format.stride() * static_cast<std::size_t>(y);
  }
};

/// Throws unless the fields agree with each other and the limits. `what` names the source.
void check_format(const RawFormat& format, std::string_view what);

/// As "640x480 bggr 12-bit mipi".
std::string to_string(const RawFormat& format);

}  // namespace stereoscope
