#pragma once

#include <opencv2/core/mat.hpp>

#include "compute/depth/matcher.hpp"

namespace stereoscope::test {

struct Matches {
  cv::Mat1f disparity;
  cv::Mat1b confidence;
};

/// The matcher's method, written plainly and slowly, and with none of its code or constants.
Matches match_plainly(const cv::Mat& left, const cv::Mat& right, const MatchSetup& setup);

}  // namespace stereoscope::test
