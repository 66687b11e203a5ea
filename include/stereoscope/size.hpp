#pragma once

#include <cstddef>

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

}  // namespace stereoscope
