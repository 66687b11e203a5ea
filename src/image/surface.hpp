#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/size.hpp"

namespace stereoscope {

/// RGBA with 8 or 16 bits a channel, top row first.
struct ImageFormat {
  Size size;
  int depth = 8;

  [[nodiscard]] constexpr std::size_t pixel_bytes() const { return depth == 8 ? 4 : 8; }
  [[nodiscard]] constexpr std::size_t row_bytes() const {
    return pixel_bytes() * static_cast<std::size_t>(size.width);
  }
  [[nodiscard]] constexpr std::size_t bytes() const { return pixel_bytes() * size.area(); }
};

/// Pixels that someone else owns, with no padding.
struct ImageView {
  ImageFormat format;
  const std::uint8_t* pixels = nullptr;
};

struct Image {
  ImageFormat format;
  std::vector<std::uint8_t> bytes;

  Image() = default;
  explicit Image(ImageFormat image_format) : format(image_format), bytes(format.bytes()) {}

  [[nodiscard]] ImageView view() const { return {format, bytes.data()}; }
  [[nodiscard]] int at(int x, int y, int channel) const {
    const std::uint8_t* pixel = &bytes.at(format.row_bytes() * static_cast<std::size_t>(y) +
                                          format.pixel_bytes() * static_cast<std::size_t>(x));
    if (format.depth == 8) return pixel[channel];
    const std::uint8_t* word = pixel + channel + channel;
    return word[0] | word[1] << 8;
  }
};

enum class SurfaceKind { host_rows, device_rows, device_tiles, cuda_array, gl_image };

/// Where an engine writes: memory that a target lends it for one pair.
struct Surface {
  SurfaceKind kind = SurfaceKind::host_rows;
  ImageFormat format;
  std::uint8_t* rows = nullptr;  ///< For tiles, and the two kinds of rows, which have no padding.
  std::uint64_t handle = 0;      ///< A CUDA surface object or an OpenGL texture.
  /// For tiles: a pixel's place, in pixels from `rows`, is its column's offset plus its row's.
  const std::uint32_t* column_offsets = nullptr;
  const std::uint32_t* row_offsets = nullptr;
};

}  // namespace stereoscope
