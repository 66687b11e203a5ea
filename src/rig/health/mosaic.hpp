#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "image/raw_format.hpp"
#include "io/guess/site_contrast.hpp"
#include "rig/health/finding.hpp"

namespace stereoscope::health {

inline constexpr std::string_view red_or_blue_advice =
    "RGGB and BGGR cannot be told apart without a known colour, nor can GRBG and GBRG: film "
    "something red, and take the one that shows it red.";

struct MosaicEvidence {
  Pattern declared;
  std::vector<SiteContrast> frames;
};

std::optional<Finding> judge_patterns(const std::vector<MosaicEvidence>& eyes);

}  // namespace stereoscope::health
