#include "rig/geometry/sensor_window.hpp"

#include <opencv2/imgproc.hpp>

#include "base/error.hpp"

namespace stereoscope {
namespace {

constexpr std::array no_binning{1.0, 1.0};
constexpr std::array no_crop{0, 0};

std::string remedy(Size calibrated, Size frame) {
  if (frame == Size{2 * calibrated.width, calibrated.height}) {
    return "If each holds both eyes, give --split side-by-side";
  }
  if (frame == Size{calibrated.width, 2 * calibrated.height}) {
    return "If each holds both eyes, give --split top-bottom";
  }
  if (frame == Size{calibrated.height, calibrated.width}) return "Give --rotate 90 or --rotate 270";
  const double across = static_cast<double>(calibrated.width) / frame.width;
  const double down = static_cast<double>(calibrated.height) / frame.height;
  return fmt::format(
      "If they are binned or scaled, give --binning {}; if they are cropped, give --crop X,Y",
      across == down ? fmt::format("{:.5g}", across) : fmt::format("{:.5g},{:.5g}", across, down));
}

}  // namespace

WindowFit::WindowFit(const SensorWindow& window, Size calibrated, Size frame,
                     std::string_view files)
    : binning_(window.binning.value_or(no_binning)),
      corner_(window.crop.value_or(no_crop)),
      cropped_(window.crop.has_value()),
      frame_(frame) {
  const auto fits = [&](std::size_t axis, int frame_length, int calibrated_length) {
    const double spare = calibrated_length - corner_[axis] - frame_length * binning_[axis];
    return spare > -binning_[axis] && (cropped_ || spare < binning_[axis]);
  };
  if (fits(0, frame.width, calibrated.width) && fits(1, frame.height, calibrated.height)) return;
  throw SizeMisfitError(
      {fmt::format(
           "{} is for frames of {}, and these are {}{}.", files, to_string(calibrated),
           to_string(frame),
           window.binning || window.crop ? ", which --binning and --crop do not account for" : ""),
       remedy(calibrated, frame) + '.'});
}

Size WindowFit::implied_size(const SensorWindow& window, Size frame) {
  const std::array binning = window.binning.value_or(no_binning);
  const std::array corner = window.crop.value_or(no_crop);
  return {cvRound(frame.width * binning[0]) + 2 * corner[0],
          cvRound(frame.height * binning[1]) + 2 * corner[1]};
}

cv::Matx33d WindowFit::to_frame() const {
  // Edges scale, not centres, hence the halves.
  const auto shift = [&](std::size_t axis) { return (0.5 - corner_[axis]) / binning_[axis] - 0.5; };
  return {1 / binning_[0], 0, shift(0), 0, 1 / binning_[1], shift(1), 0, 0, 1};
}

Size WindowFit::view_size(Size full_view) const {
  const auto binned = [&](std::size_t axis, int length) {
    return static_cast<int>(length / binning_[axis] + 0.01);
  };
  const Size size =
      cropped_ ? frame_ : Size{binned(0, full_view.width), binned(1, full_view.height)};
  check_size(size, "the rectified view");
  return size;
}

RemapTable WindowFit::apply(RemapTable full) const {
  if (binning_ == no_binning && !cropped_) return full;
  const cv::Matx33d transform = to_frame();
  RemapTable table(view_size(full.size));
  const auto resample = [&](int axis, std::vector<float>& from, std::vector<float>& to) {
    cv::Mat result(table.size.height, table.size.width, CV_32F, to.data());
    cv::warpAffine(cv::Mat(full.size.height, full.size.width, CV_32F, from.data()), result,
                   transform.get_minor<2, 3>(0, 0), result.size(), cv::INTER_LINEAR,
                   cv::BORDER_REPLICATE);
    result.convertTo(result, CV_32F, transform(axis, axis), transform(axis, 2));
  };
  resample(0, full.x, table.x);
  resample(1, full.y, table.y);
  return table;
}

}  // namespace stereoscope
