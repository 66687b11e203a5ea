#pragma once

#include <opencv2/core/types.hpp>

#include "base/size.hpp"

namespace stereoscope {

inline cv::Size to_cv(Size size) { return {size.width, size.height}; }

}  // namespace stereoscope
