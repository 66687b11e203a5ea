#pragma once

#include <gtest/gtest.h>

#include <opencv2/imgproc.hpp>

#include "image/remap_table.hpp"

namespace stereoscope::test {

inline cv::Point2d source_at(const RemapTable& table, cv::Point2d position) {
  const auto sample = [&](const std::vector<float>& map) {
    cv::Mat1f value;
    cv::getRectSubPix(cv::Mat(map).reshape(1, table.size.height), {1, 1}, position, value);
    return value(0, 0);
  };
  return {sample(table.x), sample(table.y)};
}

/// Where a source pixel lands in the rectified view, by Newton's method.
inline cv::Point2d rectified(const RemapTable& table, cv::Point2d source) {
  cv::Point2d position(table.size.width / 2.0, table.size.height / 2.0);
  for (int round = 0; round < 30; ++round) {
    const cv::Point2d here = source_at(table, position);
    const cv::Point2d across = source_at(table, position + cv::Point2d(1, 0)) - here;
    const cv::Point2d down = source_at(table, position + cv::Point2d(0, 1)) - here;
    position += cv::Matx22d(across.x, down.x, across.y, down.y).inv() * (source - here);
  }
  EXPECT_LT(cv::norm(source_at(table, position) - source), 0.01);
  return position;
}

}  // namespace stereoscope::test
