#pragma once

#include <opencv2/core/mat.hpp>
#include <vector>

namespace stereoscope {

/// A picture as the detectors want it: 8 bits, its shadows lifted, and of a size that is quick.
struct SearchCopy {
  cv::Mat picture;
  cv::Size original;

  [[nodiscard]] cv::Point2d to_original(cv::Point2d pixel) const {
    return {(pixel.x + 0.5) * original.width / picture.cols - 0.5,
            (pixel.y + 0.5) * original.height / picture.rows - 0.5};
  }
};

/// One for each of the ascending sizes, except those that would more than double the sides.
std::vector<SearchCopy> search_copies(const cv::Mat& grey, const std::vector<double>& megapixels);

}  // namespace stereoscope
