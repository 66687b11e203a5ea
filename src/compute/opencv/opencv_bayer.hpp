#pragma once

#include <opencv2/core/cuda.hpp>

#include "image/mode.hpp"
#include "image/raw_format.hpp"

namespace stereoscope {

/// The code that makes cv::cuda::demosaicing put red first for this mosaic. OpenCV's names mean
/// one thing here and another in cvtColor, and may yet be changed, so it is found by trying each
/// on a red mosaic. Blocks.
int find_demosaicing_code(Pattern mosaic, Demosaic method, cv::cuda::Stream& stream);

}  // namespace stereoscope
