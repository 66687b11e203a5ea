#pragma once

#include <algorithm>
#include <cstddef>
#include <limits>
#include <optional>
#include <stereoscope/size.hpp>
#include <string>
#include <string_view>

namespace stereoscope {

inline constexpr int min_side = 4;
inline constexpr int max_side = 32000;
inline constexpr std::size_t max_pixels = std::size_t{1} << 28;

/// Throws unless a frame or table of this size is within the limits. `what` starts the message.
void check_size(Size size, std::string_view what);

/// For sides that a file states, which may not fit an int. Neither goes beyond `most`, either way.
template <typename Number>
Size clamped_size(Number width, Number height, double most = std::numeric_limits<int>::max()) {
  return {static_cast<int>(std::clamp(static_cast<double>(width), -most, most)),
          static_cast<int>(std::clamp(static_cast<double>(height), -most, most))};
}

/// Reads "640x480".
std::optional<Size> parse_size(std::string_view text);
std::string to_string(Size size);

constexpr int divide_up(int value, int divisor) { return (value + divisor - 1) / divisor; }

constexpr std::size_t round_up(std::size_t value, std::size_t multiple) {
  return (value + multiple - 1) / multiple * multiple;
}

}  // namespace stereoscope
