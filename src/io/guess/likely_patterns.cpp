#include "io/guess/likely_patterns.hpp"

#include <algorithm>
#include <array>

#include "image/unpack.hpp"
#include "io/guess/site_contrast.hpp"

namespace stereoscope {
namespace {

/// Blocks from all over the frame, put together. Each keeps its place in the mosaic.
cv::Mat1w spread_blocks(const RawView& frame) {
  constexpr int side = SiteContrast::block_side;
  constexpr int most_blocks = 16;
  const auto places = [&](int length) {
    const int count = std::min(length / side, most_blocks);
    std::vector<int> all(static_cast<std::size_t>(count) * side);
    for (int i = 0; i < count * side; ++i) all[i] = (i / side * (length / count) & ~1) + i % side;
    return all;
  };
  const std::vector<int> columns = places(frame.format.size.width);
  const std::vector<int> rows = places(frame.format.size.height);
  cv::Mat1w blocks(static_cast<int>(rows.size()), static_cast<int>(columns.size()));
  for (int y = 0; y < blocks.rows; ++y) {
    for (int x = 0; x < blocks.cols; ++x)
      blocks(y, x) = static_cast<std::uint16_t>(read_sample(frame, columns[x], rows[y]));
  }
  return blocks;
}

}  // namespace

std::vector<Pattern> likely_patterns(const RawView& frame) {
  const cv::Mat1w blocks = spread_blocks(frame);
  // A pattern's value is the site of its red.
  std::array<double, 4> sites{};
  for (int y = 0; y < blocks.rows; ++y) {
    for (int x = 0; x < blocks.cols; ++x) sites.at(2 * (y & 1) + (x & 1)) += blocks(y, x);
  }
  const SiteContrast contrast = site_contrast(blocks);
  const auto [low, high] = std::minmax(contrast.falling, contrast.rising);
  // Where red and blue are alike too, the greens are the brighter pair.
  const bool greens_rise = high > 1.5 * low ? contrast.rising < contrast.falling
                                            : sites[1] + sites[2] >= sites[0] + sites[3];
  std::vector<Pattern> patterns;
  for (const Pattern one : {Pattern::rggb, Pattern::grbg}) {
    const Pattern twin = red_blue_twin(one);
    // More scenes and lamps are warm than cold.
    const bool warm =
        sites.at(static_cast<std::size_t>(one)) >= sites.at(static_cast<std::size_t>(twin));
    patterns.insert(greens_rise ? patterns.end() : patterns.begin(),
                    {warm ? one : twin, warm ? twin : one});
  }
  const bool mosaic = std::max(high, contrast.between) > std::max(0.01, 2.5 * low);
  patterns.insert(patterns.begin() + (mosaic ? 2 : 0), Pattern::mono);
  return patterns;
}

bool has_column_stripes(const RawView& frame) {
  const SiteContrast contrast = site_contrast(spread_blocks(frame));
  const auto [low, high] = std::minmax(contrast.falling, contrast.rising);
  return low > std::max({0.02, high / 1.5, 4 * contrast.between});
}

}  // namespace stereoscope
