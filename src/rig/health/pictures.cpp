#include "rig/health/pictures.hpp"

#include <cmath>
#include <opencv2/imgproc.hpp>

#include "base/statistics.hpp"
#include "image/unpack.hpp"

namespace stereoscope::health {
namespace {

/// Makes the highlights white, and lifts the shadows of a linear sensor.
std::vector<std::uint8_t> tone_curve(const cv::Mat1w& picture) {
  const int step = std::max(1, std::min(picture.rows, picture.cols) / 100);
  std::vector<double> levels;
  for (int y = 0; y < picture.rows; y += step) {
    for (int x = 0; x < picture.cols; x += step) levels.push_back(picture(y, x));
  }
  const double white = std::max(16.0, 1.1 * quantile(levels, 0.995));
  constexpr double mid_grey = 0.4;
  const double typical = std::max(1.0, median(levels)) / white;
  const double gamma = std::clamp(std::log(mid_grey) / std::log(typical), 0.5, 1.0);
  std::vector<std::uint8_t> curve(std::size_t{1} << 16, 255);
  for (int level = 0; level < std::min<double>(white, 1 << 16); ++level)
    curve[level] = cv::saturate_cast<std::uint8_t>(255 * std::pow(level / white, gamma));
  return curve;
}

}  // namespace

cv::Mat unpack(const RawView& frame) {
  const RawFormat format = frame.format;
  cv::Mat samples(format.size.height, format.size.width, CV_16UC(format.channels()));
  const int length = format.size.width * format.channels();
  for (int y = 0; y < samples.rows; ++y) {
    auto* out = samples.ptr<std::uint16_t>(y);
    const std::uint8_t* row = frame.row(y);
    for (int i = 0; i < length; ++i)
      out[i] = static_cast<std::uint16_t>(read_sample(row, i, format.bits, format.packing));
  }
  return samples;
}

cv::Mat1w brightness(const cv::Mat& samples, Pattern pattern) {
  cv::Mat1w result;
  if (pattern == Pattern::rgb) {
    cv::cvtColor(samples, result, cv::COLOR_RGB2GRAY);
  } else if (is_mosaic(pattern)) {
    // At every site of every pattern, this weighs red, green and blue as 1, 2 and 1.
    const cv::Matx13f taps(0.25F, 0.5F, 0.25F);
    cv::sepFilter2D(samples, result, CV_16U, taps, taps);
  } else {
    result = samples;
  }
  return result;
}

cv::Mat1b to_grey(const cv::Mat& samples, Pattern pattern) {
  const cv::Mat1w levels = brightness(samples, pattern);
  const std::vector<std::uint8_t> curve = tone_curve(levels);
  cv::Mat1b grey(levels.size());
  for (int y = 0; y < grey.rows; ++y) {
    std::transform(levels[y], levels[y] + levels.cols, grey[y],
                   [lookup = curve.data()](std::uint16_t level) { return lookup[level]; });
  }
  return grey;
}

cv::Mat1b reduced(const cv::Mat1b& picture, int longest_side) {
  const double scale = static_cast<double>(longest_side) / std::max(picture.cols, picture.rows);
  if (scale >= 1) return picture;
  const auto side = [&](int length) { return std::max(1, cvRound(length * scale)); };
  cv::Mat1b small;
  cv::resize(picture, small, {side(picture.cols), side(picture.rows)}, 0, 0, cv::INTER_AREA);
  return small;
}

cv::Mat1f small_levels(const cv::Mat& samples, double white) {
  constexpr int longest_side = 400;
  const cv::Size full = samples.size();
  const int bin = 2 * divide_up(std::max(full.width, full.height), 2 * longest_side);
  const cv::Size size = full / bin;
  if (size.empty()) return {};
  cv::Mat levels;
  samples(cv::Rect({}, size * bin)).convertTo(levels, CV_32F, 1.0 / white);
  cv::resize(levels, levels, size, 0, 0, cv::INTER_AREA);
  if (levels.channels() > 1) cv::cvtColor(levels, levels, cv::COLOR_RGB2GRAY);
  return levels;
}

double coherence(const cv::Mat1f& levels) {
  if (levels.empty()) return 0;
  cv::Mat1f across;
  cv::Mat1f down;
  cv::Scharr(levels, across, CV_32F, 1, 0);
  cv::Scharr(levels, down, CV_32F, 0, 1);
  const double xx = across.dot(across);
  const double yy = down.dot(down);
  return xx + yy == 0 ? 0 : std::hypot(xx - yy, 2 * across.dot(down)) / (xx + yy);
}

cv::Point2f rescaled(cv::Point2f point, cv::Size from, cv::Size to) {
  const auto along = [](float position, int from_length, int to_length) {
    return (position + 0.5F) * static_cast<float>(to_length) / static_cast<float>(from_length) -
           0.5F;
  };
  return {along(point.x, from.width, to.width), along(point.y, from.height, to.height)};
}

}  // namespace stereoscope::health
