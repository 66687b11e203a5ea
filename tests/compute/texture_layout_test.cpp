#include "compute/texture_layout.hpp"

#include <cstring>

#include "support/testing.hpp"

namespace stereoscope::test {
namespace {

constexpr std::size_t layout_words = 128;

/// As OpenGL would read a 6x5 texture that has its pixels at these places.
Image numbered_texture(int depth, const std::function<int(int x, int y)>& place) {
  Image image({{6, 5}, depth});
  const int words = depth / 8;
  std::vector<std::uint32_t> numbers;
  for (int i = 0; i < 6 * 5 * words; ++i)
    numbers.push_back(place(i / words % 6, i / words / 6) * words + i % words + 1);
  std::memcpy(image.bytes.data(), numbers.data(), image.bytes.size());
  return image;
}

int in_tiles_of_four(int x, int y) { return x % 4 + x / 4 * 16 + y % 4 * 4 + y / 4 * 32; }

TEST(TextureLayout, IsFoundForTilesOfEitherDepth) {
  for (const int depth : {8, 16}) {
    const TextureLayout layout =
        layout_of(numbered_texture(depth, in_tiles_of_four), layout_words).value();
    EXPECT_THAT(layout.columns, ElementsAre(0, 1, 2, 3, 16, 17));
    EXPECT_THAT(layout.rows, ElementsAre(0, 4, 8, 12, 32));
  }
}

TEST(TextureLayout, IsRefusedUnlessEveryPixelFits) {
  EXPECT_FALSE(layout_of(Image(ImageFormat{{6, 5}}), layout_words))
      << "OpenGL did not see the numbers";
  EXPECT_FALSE(
      layout_of(numbered_texture(8, [](int x, int y) { return 8 * y + (x ^ y); }), layout_words));
  EXPECT_FALSE(layout_of(numbered_texture(8, in_tiles_of_four), 49));
  Image damaged = numbered_texture(16, in_tiles_of_four);
  damaged.bytes.back() = 1;
  EXPECT_FALSE(layout_of(damaged, layout_words));
}

}  // namespace
}  // namespace stereoscope::test
