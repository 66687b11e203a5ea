#pragma once

#include <opencv2/core/mat.hpp>
#include <vector>

namespace stereoscope {

/// A picture at a size that is quick to search.
struct SearchCopy {
  cv::Mat1f levels;  ///< From about 0 to 1.
  cv::Size original;

  /// 8 bits, as the detectors want. Lifting the shadows parts black squares that touch.
  /// Sharpening makes small markers readable.
  [[nodiscard]] cv::Mat picture(bool lifted, bool sharpened = false) const;

  [[nodiscard]] cv::Point2d to_original(cv::Point2d pixel) const {
    return {(pixel.x + 0.5) * original.width / levels.cols - 0.5,
            (pixel.y + 0.5) * original.height / levels.rows - 0.5};
  }
};

/// One for each of the ascending sizes. A small picture's sides are at most doubled.
std::vector<SearchCopy> search_copies(const cv::Mat& grey, const std::vector<double>& megapixels);

}  // namespace stereoscope
