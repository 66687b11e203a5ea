#include "base/size.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"

namespace stereoscope {

void check_size(Size size, std::string_view what) {
  if (std::min(size.width, size.height) < min_side ||
      std::max(size.width, size.height) > max_side || size.area() > max_pixels) {
    throw Error(
        "{} is {}. Each side must be {} to {} pixels, and the whole at most {} megapixels: check "
        "the size.",
        what, to_string(size), min_side, max_side, max_pixels / 1'000'000);
  }
}

std::optional<Size> parse_size(std::string_view text) {
  const std::size_t cross = text.find_first_of("xX");
  if (cross == std::string_view::npos) return std::nullopt;
  const auto width = parse_number<int>(text.substr(0, cross));
  const auto height = parse_number<int>(text.substr(cross + 1));
  if (!width || !height || *width <= 0 || *height <= 0) return std::nullopt;
  return Size{*width, *height};
}

std::string to_string(Size size) { return fmt::format("{}x{}", size.width, size.height); }

}  // namespace stereoscope
