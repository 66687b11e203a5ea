#pragma once

#include <opencv2/core/cuda.hpp>

#include "core/mode.hpp"
#include "core/raw_format.hpp"

namespace stereoscope {

/// The code that makes cv::cuda::demosaicing put red first for this mosaic. OpenCV's names mean
/// one thing here and another in cvtColor, and may yet be changed, so it is found by trying each
/// on a red mosaic. Blocks.
int find_demosaicing_code(Pattern mosaic, Demosaic method, cv::cuda::Stream& stream);

}  // namespace stereoscope
