#pragma once

#include <string>

#include "compute/maths/reprojection.hpp"
#include "image/surface.hpp"

// The contents of the files that `depth` writes. Each takes a picture's disparities, top row first.
namespace stereoscope {

std::string encode_pfm(Size size, const float* disparity);

struct DepthPng {
  std::string content;
  std::size_t too_far = 0;  ///< Pixels beyond 65.535 m, which it gives as unknown.
};
/// 16 bits, in millimetres, with 0 where unknown.
DepthPng encode_depth_png(Size size, const float* disparity, const Reprojection& in_metres);

/// The known points, row by row, with the picture's colours.
std::string encode_ply(ImageView picture, const float* disparity, const Reprojection& in_metres);

}  // namespace stereoscope
