#pragma once

#include <opencv2/core/mat.hpp>
#include <optional>
#include <string_view>
#include <vector>

#include "image/raw_format.hpp"
#include "rig/health/finding.hpp"

namespace stereoscope::health {

inline constexpr std::string_view red_or_blue_advice =
    "RGGB and BGGR cannot be told apart without a known colour, nor can GRBG and GBRG: film "
    "something red, and take the one that shows it red.";

/// How much the sites of a 2x2 cell differ where the scene is most colourful, as shares of the
/// mean level. Two greens do not.
struct SiteContrast {
  double falling = 0;  ///< Top left and bottom right.
  double rising = 0;   ///< Top right and bottom left.
  double between = 0;  ///< One diagonal and the other.
  double scene = 0;    ///< The scene's own contrast.
};

/// Of a frame with one channel.
SiteContrast site_contrast(const cv::Mat& samples);

struct MosaicEvidence {
  Pattern declared;
  std::vector<SiteContrast> frames;
};

std::optional<Finding> judge_patterns(const std::vector<MosaicEvidence>& eyes);

}  // namespace stereoscope::health
