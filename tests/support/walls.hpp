#pragma once

#include <fmt/format.h>

#include <array>
#include <opencv2/imgproc.hpp>

// Rectified pairs of a flat wall, and the rigs that see them.
namespace stereoscope::test {

inline const cv::Size wall_size(320, 200);
inline constexpr double wall_focal_length = 300;

/// The right eye sees it `disparity` pixels to the left, or above.
inline std::array<cv::Mat1b, 2> wall_pair(int disparity, bool vertical = false) {
  constexpr int margin = 128;
  cv::Mat1b grains((wall_size + cv::Size(2 * margin, 2 * margin)) / 4);
  cv::RNG(1).fill(grains, cv::RNG::UNIFORM, 30, 226);
  cv::Mat1b wall;
  cv::resize(grains, wall, {}, 4, 4, cv::INTER_CUBIC);
  const cv::Rect left({margin, margin}, wall_size);
  return {wall(left).clone(),
          wall(left + (vertical ? cv::Point(0, disparity) : cv::Point(disparity, 0))).clone()};
}

/// The right camera stands at `position`, and its principal point lies `offset` further right.
inline std::string wall_rig(cv::Point2d position, double offset = 0) {
  return fmt::format(
      "M1: [{0},0,160,0,{0},100,0,0,1]\nD1: [0,0,0,0,0]\nR1: [1,0,0,0,1,0,0,0,1]\n"
      "M2: [{0},0,{1},0,{0},100,0,0,1]\nD2: [0,0,0,0,0]\nR2: [1,0,0,0,1,0,0,0,1]\n"
      "P1: [{0},0,160,0,0,{0},100,0,0,0,1,0]\nP2: [{0},0,{1},{2},0,{0},100,{3},0,0,1,0]\n",
      wall_focal_length, 160 + offset, -wall_focal_length * position.x,
      -wall_focal_length * position.y);
}

}  // namespace stereoscope::test
