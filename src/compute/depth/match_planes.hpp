#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "compute/depth/match_costs.hpp"
#include "compute/depth/matcher.hpp"

// `&&` would branch, and keep the loops from being vectorised.
// NOLINTBEGIN(readability-implicit-bool-conversion)
namespace stereoscope::matching {

/// The part of a row or column that is clear of a black border.
struct ClearSpan {
  /// A descriptor's reach, and the pixel that the remap blends with black.
  static constexpr int clearance = 4;

  int first;
  int last;

  /// From the first and last pixel that are not black.
  static constexpr ClearSpan between(int first_lit, int last_lit, int length) {
    return {first_lit > 0 ? first_lit + clearance : 0,
            last_lit < length - 1 ? last_lit - clearance : last_lit};
  }
  [[nodiscard]] constexpr bool holds(int place) const { return (place >= first) & (place <= last); }
};

/// A matcher's values for each pixel. A vertical rig's pictures are transposed into them, so that
/// matches lie along rows. Every plane has one shape, with a margin that stays 0 except in `grey`.
struct Planes {
  static constexpr int margin = 4;
  /// Rows start at a multiple of this, and may be read up to the next.
  static constexpr int block = 32;

  MatchSetup setup;
  int width;
  int height;
  int pitch;

  std::array<std::int16_t*, 2> grey{};    ///< Of each eye, in 12 bits.
  std::array<std::int16_t*, 2> detail{};  ///< The grey, band-passed along its row.
  std::array<std::uint8_t*, 3> colour{};  ///< Of the left eye.
  std::array<ClearSpan*, 2> clear_rows{};
  std::array<ClearSpan*, 2> clear_columns{};
  std::uint8_t* jump_from_above = nullptr;
  std::uint8_t* jump_from_left = nullptr;

  Winner* winners = nullptr;
  std::uint32_t* claims = nullptr;  ///< The best `claim_of` on each right pixel.
  std::int16_t* checked = nullptr;  ///< The winner's whole disparity, or `rejected`.
  std::int16_t* filled = nullptr;
  std::uint8_t* trust = nullptr;  ///< The weight of `filled`.
  std::int16_t* smooth = nullptr;
  std::uint8_t* agreement = nullptr;  ///< The share of the weight near `smooth`, out of 255.
  /// The terms of the last, sub-pixel correction, and their sums along rows.
  std::array<std::int32_t*, 3> terms{};
  std::array<std::int32_t*, 3> row_sums{};
  float* refined = nullptr;
  std::uint8_t* confidence = nullptr;

  std::size_t bytes = 0;

  /// `memory` must be zeroed. With null, only the shape and `bytes` hold. Throws if the setup is
  /// beyond the matcher's limits.
  Planes(const MatchSetup& match, std::uint8_t* memory);

  [[nodiscard]] constexpr int index(int x, int y) const { return (y + margin) * pitch + block + x; }
  [[nodiscard]] constexpr int cells() const { return (height + 2 * margin) * pitch; }
  /// In a picture, or in the results.
  [[nodiscard]] constexpr std::ptrdiff_t picture_index(int x, int y) const {
    return setup.vertical ? std::ptrdiff_t{x} * height + y : std::ptrdiff_t{y} * width + x;
  }
  [[nodiscard]] constexpr bool clear(std::size_t eye, int x, int y) const {
    const bool in_row = clear_rows[eye][y].holds(x);
    const bool in_column = clear_columns[eye][x].holds(y);
    return in_row & in_column;
  }
  /// Patches of one surface with no more pixels than this are speckles.
  [[nodiscard]] constexpr int most_speckle() const { return 20 + width * height / 150; }
};

inline constexpr std::int16_t rejected = -2;  ///< No neighbour of any disparity.

}  // namespace stereoscope::matching
// NOLINTEND(readability-implicit-bool-conversion)
