#pragma once

#include <array>
#include <opencv2/core/mat.hpp>
#include <vector>

#include "rig/board/board.hpp"

// What OpenCV and AprilTag know of markers. In a build without one, its functions give nothing.
namespace stereoscope {

struct Marker {
  int id = 0;
  std::array<cv::Point2d, 4> corners;  ///< Clockwise, to about a pixel.
};

std::vector<Marker> detect_aruco_markers(const MarkerDictionary& dictionary,
                                         const cv::Mat& picture);
/// Those of 36h11 with Kalibr's border, which is two bits wide.
std::vector<Marker> detect_april_tags(const cv::Mat& picture);

/// As they are printed, with their black border: a byte for each bit, 0 where it is black.
std::vector<cv::Mat> aruco_marker_bits(const MarkerDictionary& dictionary, int count);
std::vector<cv::Mat> april_tag_bits(int count);

}  // namespace stereoscope
