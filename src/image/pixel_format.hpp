#pragma once

#include <optional>
#include <string_view>

#include "image/raw_format.hpp"

namespace stereoscope {

/// What a GenICam, V4L2 or ROS format name says.
struct PixelFormat {
  Pattern pattern = Pattern::mono;
  int bits = 8;
  Packing packing = Packing::none;

  constexpr bool operator==(const PixelFormat&) const = default;
};

/// Reads names such as BayerRG12p, pRAA, SRGGB10P and bayer_rggb16. Only fourccs heed letter case.
std::optional<PixelFormat> pixel_format_named(std::string_view name);

}  // namespace stereoscope
