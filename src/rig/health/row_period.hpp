#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

namespace stereoscope::health {

/// The distance at which a frame's bytes repeat.
struct RowPeriod {
  std::size_t stride;
  double likeness;           ///< Of bytes two such rows apart, from 0 to 1.
  double declared_likeness;  ///< The same for the declared rows.
};

/// Nothing unless it is clearly not `declared`, nor half or twice that.
std::optional<RowPeriod> other_row_period(std::span<const std::uint8_t> bytes,
                                          std::size_t declared);

}  // namespace stereoscope::health
