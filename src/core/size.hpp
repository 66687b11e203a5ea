#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace stereoscope {

struct Size {
  int width = 0;
  int height = 0;

  [[nodiscard]] constexpr std::size_t area() const {
    return static_cast<std::size_t>(width) * static_cast<std::size_t>(height);
  }
  constexpr bool operator==(const Size&) const = default;
};

/// From the top left.
struct Rectangle {
  int x = 0;
  int y = 0;
  Size size;

  constexpr bool operator==(const Rectangle&) const = default;
};

/// In pixels, from the top left.
struct Point {
  double x = 0;
  double y = 0;

  constexpr bool operator==(const Point&) const = default;
};

inline constexpr int min_side = 4;
inline constexpr int max_side = 32000;
inline constexpr std::size_t max_pixels = std::size_t{1} << 28;

/// Throws unless a frame or table of this size is within the limits. `what` starts the message.
void check_size(Size size, std::string_view what);

/// Reads "640x480".
std::optional<Size> parse_size(std::string_view text);
std::string to_string(Size size);

constexpr int divide_up(int value, int divisor) { return (value + divisor - 1) / divisor; }

constexpr std::size_t round_up(std::size_t value, std::size_t multiple) {
  return (value + multiple - 1) / multiple * multiple;
}

}  // namespace stereoscope
