#include "compute/texture_layout.hpp"

#include <cstring>

namespace stereoscope {

std::optional<TextureLayout> layout_of(const Image& numbered, std::size_t words) {
  const Size size = numbered.format.size;
  const std::size_t pixel_words = numbered.format.pixel_bytes() / sizeof(std::uint32_t);
  const auto word_at = [&](int x, int y, std::size_t word) {
    std::uint32_t number = 0;
    const std::size_t pixel = Size{size.width, y}.area() + static_cast<std::size_t>(x);
    std::memcpy(&number, &numbered.bytes[(pixel * pixel_words + word) * sizeof number],
                sizeof number);
    return number - 1;
  };
  TextureLayout layout;
  for (int x = 0; x < size.width; ++x)
    layout.columns.push_back(static_cast<std::uint32_t>(word_at(x, 0, 0) / pixel_words));
  for (int y = 0; y < size.height; ++y)
    layout.rows.push_back(static_cast<std::uint32_t>(word_at(0, y, 0) / pixel_words));
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      const std::size_t first = (std::size_t{layout.columns[x]} + layout.rows[y]) * pixel_words;
      for (std::size_t word = 0; word < pixel_words; ++word) {
        if (first + word >= words || word_at(x, y, word) != first + word) return std::nullopt;
      }
    }
  }
  return layout;
}

}  // namespace stereoscope
