#include "rig/board/search_copies.hpp"

#include <cmath>
#include <opencv2/imgproc.hpp>

#include "base/statistics.hpp"

namespace stereoscope {
namespace {

cv::Mat scaled_to(const cv::Mat& picture, cv::Size size) {
  cv::Mat scaled;
  cv::resize(picture, scaled, size, 0, 0,
             size.width > picture.cols ? cv::INTER_LINEAR : cv::INTER_AREA);
  return scaled;
}

/// Levels as a share of the brightest thing nearby, so that a window or a lamp hides no board.
cv::Mat evenly_lit(const cv::Mat& picture) {
  cv::Mat levels;
  picture.convertTo(levels, CV_32F);
  cv::Mat white;
  cv::resize(levels, white, {96, 96}, 0, 0, cv::INTER_NEAREST);
  const std::vector<float> samples = white.reshape(1, 1);
  const double darkest = quantile(samples, 0.002);
  const double least_range = std::max(0.03 * (quantile(samples, 0.998) - darkest), 1.0);
  cv::dilate(white, white, cv::getStructuringElement(cv::MORPH_RECT, {19, 19}));
  cv::blur(cv::max(white - darkest, least_range), white, {19, 19});
  cv::Mat gain;
  cv::resize(0.9 / white, gain, levels.size());
  // Black stays above zero, where a square root would turn noise into contrast.
  return (levels - darkest).mul(gain) + 0.04;
}

}  // namespace

cv::Mat SearchCopy::picture(bool lifted, bool sharpened) const {
  cv::Mat shown = cv::max(levels, 0);
  if (lifted) cv::sqrt(shown, shown);
  if (sharpened) {
    cv::Mat soft;
    cv::GaussianBlur(shown, soft, {}, 1.3 * std::max(1.0, 1.0 * levels.cols / original.width));
    cv::addWeighted(shown, 2.5, soft, -1.5, 0, shown);
  }
  shown.convertTo(shown, CV_8U, 255);
  return shown;
}

std::vector<SearchCopy> search_copies(const cv::Mat& grey, const std::vector<double>& megapixels) {
  constexpr int least_side = 32;
  std::vector<cv::Size> sizes;
  for (const double wanted : megapixels) {
    double scale = std::min(2.0, std::sqrt(1e6 * wanted / static_cast<double>(grey.total())));
    if (std::abs(scale - 1) < 0.15) scale = 1;
    const cv::Size size(cv::Size2d(grey.size()) * scale);
    if (std::min(size.width, size.height) >= least_side && (sizes.empty() || size != sizes.back()))
      sizes.push_back(size);
  }
  if (sizes.empty()) return {};
  const cv::Mat largest =
      evenly_lit(sizes.back().width < grey.cols ? scaled_to(grey, sizes.back()) : grey);
  std::vector<SearchCopy> copies;
  for (const cv::Size size : sizes) copies.push_back({scaled_to(largest, size), grey.size()});
  return copies;
}

}  // namespace stereoscope
