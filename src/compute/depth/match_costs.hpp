#pragma once

#include <algorithm>
#include <cstdint>

// The costs of semi-global matching (Hirschmüller, 2008), for the CPU and CUDA alike.
//
// A path's cost is L(d) = C(d) + min(L'(d), L'(d +- 1) + step, min L' + jump) - min L', where L' is
// the pixel before. The paths down and up a column run over the pixels' own costs. Their mean with
// those costs is what the paths along a row run over. So, as in Bleyer and Gelautz's "Simple but
// effective tree structures" (2008), every pixel hears from the whole picture with only four paths.
namespace stereoscope::matching {

/// A descriptor has this many bits of census, and above them a byte of horizontal gradient. The
/// cost of a match is the census bits that differ, plus the gradients' difference up to a limit.
inline constexpr int census_bits = 24;
inline constexpr int most_gradient_cost = 16;

/// Stand for pixels that show nothing. They fit no real pixel well, and each other least.
inline constexpr std::uint32_t no_left_pixel = 0xFF555555;
inline constexpr std::uint32_t no_right_pixel = 0x00AAAAAA;

struct Penalties {
  /// The change of colour that counts as a full edge.
  static constexpr int edge = 20;

  int step;
  int jump;
  int jump_at_edge;

  [[nodiscard]] constexpr std::uint8_t jump_across(int change) const {
    return static_cast<std::uint8_t>(jump - (jump - jump_at_edge) * std::min(change, +edge) / edge);
  }
};
// A step is cheap down a column, because floors slant that way.
inline constexpr Penalties column_penalties{12, 80, 18};
inline constexpr Penalties row_penalties{24, 76, 24};

/// The cost of a disparity outside the range. Every real cost is lower, so all fit in bytes.
inline constexpr std::uint8_t no_disparity = 255;
static_assert(census_bits + most_gradient_cost + column_penalties.jump / 2 + 1 +
                  2 * row_penalties.jump <
              no_disparity);

/// Disparities are counted from the range's least, in these parts of a pixel.
inline constexpr int fraction_bits = 5;
inline constexpr int one_pixel = 1 << fraction_bits;

/// A pixel's cheapest disparity.
struct alignas(4) Winner {
  std::int16_t disparity;
  std::uint8_t cost;
  std::uint8_t lead;  ///< Over the cheapest disparity that is not its neighbour.

  [[nodiscard]] constexpr int whole() const { return (disparity + one_pixel / 2) >> fraction_bits; }
};

/// `below` and `above` are the neighbours' costs. The fraction is where two lines of equal slope
/// through the three meet.
constexpr Winner make_winner(int whole, int below, int cost, int above, int rival) {
  int fraction = 0;
  // Of equal costs the lowest disparity wins, so `below` is dearer than `cost`.
  if (below != no_disparity && above != no_disparity)
    fraction = one_pixel / 2 * (below - above) / (std::max(below, above) - cost);
  return {static_cast<std::int16_t>(whole * one_pixel + std::min(fraction, one_pixel / 2 - 1)),
          static_cast<std::uint8_t>(cost), static_cast<std::uint8_t>(rival - cost)};
}

}  // namespace stereoscope::matching
