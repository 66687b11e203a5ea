#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "image/surface.hpp"

namespace stereoscope {

/// Where a driver keeps a texture's pixels: at a column's offset plus a row's, counted in pixels.
struct TextureLayout {
  std::vector<std::uint32_t> columns;
  std::vector<std::uint32_t> rows;
};

/// From a texture as it reads after its memory's 32-bit `words` were numbered from 1. Nothing
/// unless every pixel is where the layout says.
std::optional<TextureLayout> layout_of(const Image& numbered, std::size_t words);

}  // namespace stereoscope
