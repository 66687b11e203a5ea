#pragma once

#include "compute/depth/match_planes.hpp"

// What is done for each pixel before the paths, on the CPU and in CUDA alike.
// A list for std::max would keep the loops from being vectorised.
// NOLINTBEGIN(modernize-min-max-use-initializer-list)
namespace stereoscope::matching {

template <typename Number>
constexpr Number distance_between(Number one, Number other) {
  return static_cast<Number>(std::max(one, other) - std::min(one, other));
}

constexpr std::uint8_t colour_change(const Planes& planes, int here, int there) {
  const auto change = [&](const std::uint8_t* plane) {
    return distance_between(plane[here], plane[there]);
  };
  return std::max(std::max(change(planes.colour[0]), change(planes.colour[1])),
                  change(planes.colour[2]));
}

/// From an RGBA pixel with channels of `Channel` to the planes.
template <typename Channel>
constexpr void split_pixel(const Planes& planes, std::size_t eye, const Channel* pixel, int here) {
  constexpr int extra_bits = 8 * (sizeof(Channel) - 1);
  // 5 red + 8 green + 3 blue. Written that way, CUDA 13.0 compiles it to a wrong dp2a.
  const int grey = 4 * (pixel[0] + 2 * pixel[1] + pixel[2]) + (pixel[0] - pixel[2]);
  planes.grey[eye][here] = static_cast<std::int16_t>(grey >> extra_bits);
  if (eye != 0) return;
  for (std::size_t channel = 0; channel < 3; ++channel)
    planes.colour[channel][here] = static_cast<std::uint8_t>(pixel[channel] >> extra_bits);
}

/// Eight bits of census. Each compares a pixel of a diamond, 7 wide, with a smoothed centre. The
/// centre's own column is left out: it says nothing about where along the row we are.
template <int Part>
constexpr std::uint8_t census_byte(const std::int16_t* grey, int pitch) {
  const auto centre = static_cast<std::int16_t>(
      static_cast<std::uint16_t>(4 * grey[0] + grey[-1] + grey[1] + grey[-pitch] + grey[pitch]) >>
      3);
  const auto both_sides = [&](int x, int y) {
    return (grey[y * pitch - x] < centre ? 1 : 0) | (grey[y * pitch + x] < centre ? 2 : 0);
  };
  if constexpr (Part == 1) {
    return static_cast<std::uint8_t>(both_sides(1, 0) | both_sides(2, 0) << 2 |
                                     both_sides(3, 0) << 4 | both_sides(3, 1) << 6);
  }
  constexpr int y = Part - 1;
  return static_cast<std::uint8_t>(both_sides(1, y) | both_sides(2, y) << 2 |
                                   both_sides(1, 2 * y) << 4 | both_sides(2, 2 * y) << 6);
}

constexpr std::uint8_t gradient_byte(const std::int16_t* grey, int pitch) {
  const auto across = [&](int y) { return grey[y * pitch + 1] - grey[y * pitch - 1]; };
  const auto sobel = static_cast<std::int16_t>(across(-1) + 2 * across(0) + across(1));
  return static_cast<std::uint8_t>(std::clamp(128 + ((3 * sobel + 32) >> 6), 0, 255));
}

constexpr std::uint32_t describe(const Planes& planes, std::size_t eye, int x, int y) {
  const std::int16_t* grey = planes.grey[eye] + planes.index(x, y);
  const int pitch = planes.pitch;
  return census_byte<0>(grey, pitch) | census_byte<1>(grey, pitch) << 8 |
         census_byte<2>(grey, pitch) << 16 |
         std::uint32_t{gradient_byte(grey, pitch)} << census_bits;
}

/// Keeps the wavelengths for which a central difference is a true slope, and drops the offset.
constexpr std::int16_t band_pass(const std::int16_t* grey) {
  return static_cast<std::int16_t>((10 * grey[0] + 3 * (grey[-1] + grey[1]) -
                                    4 * (grey[-3] + grey[-2] + grey[2] + grey[3]) + 32) >>
                                   6);
}

struct FindDetailAndEdges {
  Planes planes;

  constexpr void operator()(int x, int y) const {
    constexpr Penalties down = column_penalties;
    constexpr Penalties across = row_penalties;
    const int here = planes.index(x, y);
    planes.detail[0][here] = band_pass(planes.grey[0] + here);
    planes.detail[1][here] = band_pass(planes.grey[1] + here);
    planes.jump_from_above[here] =
        down.jump_across(colour_change(planes, here, here - planes.pitch));
    planes.jump_from_left[here] = across.jump_across(colour_change(planes, here, here - 1));
  }
};

}  // namespace stereoscope::matching
// NOLINTEND(modernize-min-max-use-initializer-list)
