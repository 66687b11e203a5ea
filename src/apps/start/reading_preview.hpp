#pragma once

#include <opencv2/core/mat.hpp>

#include "io/guess/readings.hpp"

namespace stereoscope {

/// A file's middle frame under one reading, as 8-bit RGBA. It reads only the rows that it shows.
struct ReadingPreview {
  /// `enhanced` balances the colours and applies a gamma, for a sensor's dark and green samples.
  ReadingPreview(const InputFile& file, const Reading& reading, bool enhanced);

  cv::Mat4b whole;   ///< Reduced, if the frame is large.
  cv::Mat4b centre;  ///< Pixel for pixel.
};

}  // namespace stereoscope
