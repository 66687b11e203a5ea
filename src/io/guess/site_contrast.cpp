#include "io/guess/site_contrast.hpp"

#include <array>
#include <opencv2/core.hpp>

#include "base/statistics.hpp"

namespace stereoscope {
namespace {

constexpr int block_side = SiteContrast::block_side;

/// The mean of each site in a block, under a window that keeps the scene's edges out of their
/// differences.
cv::Vec4d site_means(const cv::Mat& block) {
  std::array<double, block_side> window{};
  for (int i = 0; i < block_side; ++i)
    window.at(i) = std::pow(std::sin(CV_PI * (i + 0.5) / block_side), 2) * 4 / block_side;
  cv::Vec4d means;
  for (int y = 0; y < block_side; ++y) {
    const auto* row = block.ptr<std::uint16_t>(y);
    for (int x = 0; x < block_side; ++x)
      means[2 * (y & 1) + (x & 1)] += window.at(x) * window.at(y) * row[x];
  }
  return means;
}

}  // namespace

SiteContrast site_contrast(const cv::Mat& samples) {
  std::vector<cv::Vec4d> blocks;
  for (int y = 0; y + block_side <= samples.rows; y += block_side) {
    for (int x = 0; x + block_side <= samples.cols; x += block_side)
      blocks.push_back(site_means(samples({x, y, block_side, block_side})));
  }
  const std::vector<double> levels =
      values_of(blocks, [](const cv::Vec4d& s) { return cv::sum(s)[0] / 4; });
  const double level = blocks.empty() ? 0 : cv::mean(levels)[0];
  if (level <= 0) return {};
  const auto contrast = [&](const cv::Vec4d& signs) {
    return quantile(values_of(blocks, [&](const cv::Vec4d& s) { return std::abs(s.dot(signs)); }),
                    0.9) /
           level;
  };
  return {contrast({1, 0, 0, -1}), contrast({0, 1, -1, 0}), contrast({0.5, -0.5, -0.5, 0.5}),
          (quantile(levels, 0.9) - quantile(levels, 0.1)) / level};
}

}  // namespace stereoscope
