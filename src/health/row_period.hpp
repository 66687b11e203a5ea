#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

namespace stereoscope::health {

/// The distance at which a frame's bytes repeat: one row, or two of a mosaic.
struct RowPeriod {
  std::size_t bytes;
  double likeness;           ///< Of bytes that far apart, from 0 to 1.
  double declared_likeness;  ///< The same, one or two declared rows apart.
};

/// Nothing unless it is clearly not what `stride` says.
std::optional<RowPeriod> other_row_period(std::span<const std::uint8_t> bytes, std::size_t stride);

}  // namespace stereoscope::health
