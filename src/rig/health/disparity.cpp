#include "rig/health/disparity.hpp"

#include <limits>
#include <opencv2/calib3d.hpp>
#include <opencv2/imgproc.hpp>

#include "base/statistics.hpp"
#include "rig/health/pictures.hpp"

namespace stereoscope::health {
namespace {

constexpr int preview_side = 640;
constexpr float unknown = std::numeric_limits<float>::quiet_NaN();

/// Turns a pair so that the second camera is to the right, as OpenCV's matcher needs.
struct MatcherOrientation {
  bool columns;
  bool mirrored;

  [[nodiscard]] cv::Mat apply(const cv::Mat& picture) const {
    cv::Mat turned = columns ? cv::Mat(picture.t()) : picture.clone();
    if (mirrored) cv::flip(turned, turned, 1);
    return turned;
  }
  [[nodiscard]] cv::Mat undo(const cv::Mat& turned) const {
    cv::Mat picture = turned.clone();
    if (mirrored) cv::flip(picture, picture, 1);
    return columns ? cv::Mat(picture.t()) : picture;
  }
  [[nodiscard]] double sign() const { return mirrored ? -1 : 1; }
};

MatcherOrientation orientation_for(const StereoView& view, const std::optional<RowFit>& fit) {
  if (const std::optional<Geometry>& geometry = view.geometry)
    return {geometry->vertical(), geometry->baseline[geometry->axis()] < 0};
  if (!fit || !fit->alignment.columns) return {false, false};
  return {true, median_of(fit->matches, [](const Match& m) { return disparity(m, true); }) < 0};
}

/// From `lowest` to `highest`, with NaN where nothing matches.
cv::Mat1f match_densely(const cv::Mat& left, const cv::Mat& right, double lowest, double highest) {
  constexpr int step = cv::StereoMatcher::DISP_SCALE;
  const int least = std::clamp(cvFloor(lowest), -left.cols / 2, left.cols / 2);
  const int count = step * divide_up(std::clamp(cvCeil(highest) - least, 1, left.cols / 2), step);
  // The matcher leaves out each column whose whole search does not fit the picture.
  const int before = std::max(0, least + count);
  std::array<cv::Mat, max_eyes> padded;
  cv::copyMakeBorder(left, padded[0], 0, 0, before, std::max(0, -least), cv::BORDER_REPLICATE);
  cv::copyMakeBorder(right, padded[1], 0, 0, before, std::max(0, -least), cv::BORDER_REPLICATE);
  constexpr int block = 5;
  const cv::Ptr<cv::StereoSGBM> matcher =
      cv::StereoSGBM::create(least, count, block, 8 * block * block, 32 * block * block);
  matcher->setPreFilterCap(31);
  matcher->setDisp12MaxDiff(1);
  matcher->setUniquenessRatio(10);
  matcher->setSpeckleWindowSize(100);
  matcher->setSpeckleRange(2);
  cv::Mat fixed_point;
  matcher->compute(padded[0], padded[1], fixed_point);
  fixed_point = fixed_point.colRange(before, before + left.cols);
  cv::Mat1f result;
  fixed_point.convertTo(result, CV_32F, 1.0 / step);
  result.setTo(unknown, fixed_point < least * step);
  // The first columns show what the right eye does not see, and can match only the padding.
  for (int y = 0; y < result.rows; ++y) {
    for (int x = 0; x < std::min(result.cols, before + block); ++x) {
      if (result(y, x) > static_cast<float>(x - block)) result(y, x) = unknown;
    }
  }
  return result;
}

Image coloured(const cv::Mat1f& disparities) {
  std::vector<double> known(disparities.begin(), disparities.end());
  std::erase_if(known, [](double value) { return std::isnan(value); });
  const double far = quantile(known, 0.02);
  const double range = std::max(2.0, quantile(known, 0.98) - far);
  // The colour map's very ends are nearly black.
  cv::Mat1b levels(disparities.size());
  std::transform(disparities.begin(), disparities.end(), levels.begin(), [&](float value) {
    return std::isnan(value) ? 0 : cvRound(20 + 215 * std::clamp((value - far) / range, 0.0, 1.0));
  });
  cv::Mat colours;
  cv::applyColorMap(levels, colours, cv::COLORMAP_TURBO);
  Image image(ImageFormat{{levels.cols, levels.rows}});
  cv::Mat pixels(levels.size(), CV_8UC4, image.bytes.data());
  cv::cvtColor(colours, pixels, cv::COLOR_BGR2RGBA);
  pixels.setTo(0, levels == 0);
  return image;
}

}  // namespace

DisparityPreview make_preview(const Pictures& pictures, const StereoView& view,
                              const std::optional<RowFit>& fit) {
  const cv::Rect area({}, view.output_sizes[0]);
  const MatcherOrientation orientation = orientation_for(view, fit);
  const auto small = [&](const cv::Mat1b& full) {
    return orientation.apply(reduced(full(area), preview_side));
  };
  const cv::Mat left = small(pictures[0].grey);
  const double length = orientation.columns ? area.height : area.width;
  const double reduction = length / left.cols;

  const double far = view.geometry ? orientation.sign() * view.geometry->far_disparity() : 0;
  double lowest = far;
  double highest = far + length / 7;
  int unshared = 0;
  if (fit) {
    const std::vector<double> seen = values_of(fit->matches, [&](const Match& m) {
      return orientation.sign() * disparity(m, orientation.columns);
    });
    lowest = std::min(lowest, quantile(seen, 0.02));
    unshared = std::clamp(cvRound(quantile(seen, 0.02) / reduction), 0, left.cols);
    highest = std::max(highest, quantile(seen, 0.98) + length / 20);
  }
  cv::Mat1f found =
      match_densely(left, small(pictures[1].grey), lowest / reduction - 2, highest / reduction);
  found.colRange(0, unshared).setTo(unknown);
  found.setTo(unknown, small(pictures[0].seen) < 255);
  const cv::Mat1f disparities = orientation.undo(found * reduction - far);

  DisparityPreview preview{
      coloured(disparities), {area.width, area.height}, {disparities.begin(), disparities.end()}};
  if (const std::optional<Geometry>& geometry = view.geometry) {
    const cv::Matx33d& lens = geometry->lenses[0];
    preview.scale = {{lens(0, 0), lens(1, 1)},
                     {lens(0, 2), lens(1, 2)},
                     lens(geometry->axis(), geometry->axis()) * cv::norm(geometry->baseline)};
  }
  return preview;
}

std::optional<double> DisparityPreview::disparity_at(double x, double y) const {
  const Size size = image.format.size;
  const double across = (x + 0.5) / view.width;
  const double down = (y + 0.5) / view.height;
  if (!(across >= 0 && across < 1 && down >= 0 && down < 1)) return std::nullopt;
  const float value = disparities.at(static_cast<std::size_t>(down * size.height) * size.width +
                                     static_cast<std::size_t>(across * size.width));
  return std::isnan(value) ? std::nullopt : std::optional<double>(value);
}

std::optional<double> DisparityPreview::depth_at(double x, double y) const {
  // Less than this is within the matcher's error of no disparity at all.
  const double least = 0.25 * view.width / image.format.size.width;
  const std::optional<double> shift = disparity_at(x, y);
  if (!scale || !shift || *shift < least) return std::nullopt;
  return scale->depth_times_disparity / *shift;
}

std::optional<double> DisparityPreview::distance_at(double x, double y) const {
  const std::optional<double> depth = depth_at(x, y);
  if (!depth || !scale) return std::nullopt;
  return *depth * std::hypot((x - scale->centre[0]) / scale->focal[0],
                             (y - scale->centre[1]) / scale->focal[1], 1);
}

}  // namespace stereoscope::health
