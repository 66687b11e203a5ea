#include <algorithm>
#include <cstdlib>

#include "image/unpack.hpp"
#include "io/frames/format_choice.hpp"

namespace stereoscope {

bool looks_like_mosaic(const RawView& frame) {
  // In a picture the nearest pixel is the most alike; in a mosaic, the next but one.
  const int channels = frame.format.channels();
  const auto at = [&](int x, int y) { return read_sample(frame, x * channels + channels / 2, y); };
  double near = 0;
  double far = 0;
  for (int y = 0; y + 2 < frame.format.size.height; y += 3) {
    for (int x = 0; x + 2 < frame.format.size.width; x += 3) {
      near += std::abs(at(x, y) - at(x + 1, y)) + std::abs(at(x, y) - at(x, y + 1));
      far += std::abs(at(x, y) - at(x + 2, y)) + std::abs(at(x, y) - at(x, y + 2));
    }
  }
  return near > 1.05 * far;
}

bool looks_like_words(const RawView& frame) {
  // Four bytes on is the same half of the same colour.
  constexpr std::size_t step = 4;
  std::array<double, 2> roughness{};
  for (int y = 0; y < frame.format.size.height; ++y) {
    const std::uint8_t* row = frame.row(y);
    for (std::size_t i = step; i < frame.format.row_bytes(); ++i)
      roughness.at(i % 2) += std::abs(row[i] - row[i - step]);
  }
  const auto [smooth, noisy] = std::minmax(roughness[0], roughness[1]);
  return noisy > 6 * smooth && noisy > 4 * static_cast<double>(frame.format.size.area());
}

int largest_sample(const RawView& frame) {
  int largest = 0;
  for (int y = 0; y < frame.format.size.height; ++y) {
    for (int i = 0; i < frame.format.size.width * frame.format.channels(); ++i) {
      largest = std::max(largest, read_sample(frame, i, y));
    }
  }
  return largest;
}

bool has_equal_channels(const RawView& colour_frame) {
  for (int y = 0; y < colour_frame.format.size.height; ++y) {
    for (int i = 0; i < 3 * colour_frame.format.size.width; i += 3) {
      const int red = read_sample(colour_frame, i, y);
      if (red != read_sample(colour_frame, i + 1, y) || red != read_sample(colour_frame, i + 2, y))
        return false;
    }
  }
  return true;
}

}  // namespace stereoscope
