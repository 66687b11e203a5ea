#pragma once

#include <opencv2/core/mat.hpp>

namespace stereoscope {

/// How much the sites of a 2x2 cell differ where the scene is most colourful, as shares of the
/// mean level. Two greens do not.
struct SiteContrast {
  /// The frame is judged in blocks of this size.
  static constexpr int block_side = 32;

  double falling = 0;  ///< Top left and bottom right.
  double rising = 0;   ///< Top right and bottom left.
  double between = 0;  ///< One diagonal and the other.
  double scene = 0;    ///< The scene's own contrast.
};

/// Of a frame with one channel of 16 bits.
SiteContrast site_contrast(const cv::Mat& samples);

}  // namespace stereoscope
