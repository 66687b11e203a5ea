#include "rig/health/eye_view.hpp"

#include <opencv2/imgproc.hpp>

#include "base/cv_size.hpp"
#include "rig/geometry/rectified_rig.hpp"
#include "rig/health/pictures.hpp"

namespace stereoscope::health {
namespace {

constexpr float outside = -10;

bool differ_only_in_resolution(cv::Size a, cv::Size b) {
  const double ratio = static_cast<double>(a.width) / b.width;
  return std::abs(ratio - 1) > 0.05 && std::abs(a.aspectRatio() / b.aspectRatio() - 1) < 0.01;
}

RemapTable scaling_table(cv::Size view, cv::Size frame) {
  RemapTable table = identity_table({view.width, view.height});
  for (std::size_t i = 0; i < table.x.size(); ++i) {
    const cv::Point2f place = rescaled({table.x[i], table.y[i]}, view, frame);
    table.x[i] = place.x;
    table.y[i] = place.y;
  }
  return table;
}

}  // namespace

std::optional<Geometry> geometry_of(const std::optional<Calibration>& calibration) {
  if (!calibration || !calibration->rig) return std::nullopt;
  const RectifiedRig& rig = *calibration->rig;
  const Geometry geometry{
      {rig.projection(0).get_minor<3, 3>(0, 0), rig.projection(1).get_minor<3, 3>(0, 0)},
      rig.baseline()};
  const bool across_view =
      std::abs(geometry.baseline[geometry.axis()]) > std::abs(geometry.baseline[2]);
  return across_view ? std::optional(geometry) : std::nullopt;
}

EyeView::EyeView(RemapTable table, const Orientation& orientation, Size stored, cv::Size size)
    : map_(size, cv::Vec2f::all(outside)), seen_(size, 0) {
  const RemapTable folded = fold_into(orientation, std::move(table), stored);
  const auto within = [](float position, int length) {
    return position >= 0 && position <= static_cast<float>(length - 1);
  };
  for (int row = 0; row < folded.size.height; ++row) {
    for (int column = 0; column < folded.size.width; ++column) {
      const float x = folded.x[folded.index(column, row)];
      const float y = folded.y[folded.index(column, row)];
      if (!within(x, stored.width) || !within(y, stored.height)) continue;
      map_(row, column) = {x, y};
      seen_(row, column) = 255;
    }
  }
}

Picture EyeView::render(const cv::Mat1b& stored) const {
  Picture picture{{}, seen_};
  cv::remap(stored, picture.grey, map_, cv::noArray(), cv::INTER_LINEAR);
  return picture;
}

cv::Point2f EyeView::to_stored(cv::Point2f point) const {
  const int x = std::clamp(cvFloor(point.x), 0, map_.cols - 2);
  const int y = std::clamp(cvFloor(point.y), 0, map_.rows - 2);
  const float across = point.x - static_cast<float>(x);
  const float down = point.y - static_cast<float>(y);
  const auto along = [&](int row) {
    return map_(row, x) * (1 - across) + map_(row, x + 1) * across;
  };
  return along(y) * (1 - down) + along(y + 1) * down;
}

std::optional<cv::Point2f> EyeView::from_stored(cv::Point2f stored, cv::Point2f guess) const {
  constexpr int most_steps = 10;
  const cv::Rect2f view({}, cv::Size2f(size()));
  for (int step = 0; step < most_steps && view.contains(guess); ++step) {
    const cv::Point2f here = to_stored(guess);
    if (cv::norm(stored - here) < 0.01) return guess;
    const cv::Point2f across = to_stored(guess + cv::Point2f(1, 0)) - here;
    const cv::Point2f down = to_stored(guess + cv::Point2f(0, 1)) - here;
    guess += cv::Matx22f(across.x, down.x, across.y, down.y).inv() * (stored - here);
  }
  return std::nullopt;
}

StereoView::StereoView(const RigSetup& setup)
    : rectified(setup.calibration.has_value()), geometry(geometry_of(setup.calibration)) {
  std::array<RemapTable, max_eyes> tables;
  const auto stored = [&](std::size_t eye) { return setup.source.eyes.at(eye).format.size; };
  for (std::size_t eye = 0; eye < max_eyes; ++eye) {
    tables.at(eye) = rectified
                         ? setup.calibration->tables.at(eye)
                         : identity_table(upright_size(setup.orientation.at(eye), stored(eye)));
    output_sizes.at(eye) = to_cv(tables.at(eye).size);
  }
  right_scaled = !rectified && differ_only_in_resolution(output_sizes[0], output_sizes[1]);
  if (right_scaled) tables[1] = scaling_table(output_sizes[0], output_sizes[1]);
  const cv::Size size(std::max(tables[0].size.width, tables[1].size.width),
                      std::max(tables[0].size.height, tables[1].size.height));
  for (std::size_t eye = 0; eye < max_eyes; ++eye)
    eyes.emplace_back(std::move(tables.at(eye)), setup.orientation.at(eye), stored(eye), size);
}

cv::Point2f StereoView::right_output(cv::Point2f point) const {
  return right_scaled ? rescaled(point, output_sizes[0], output_sizes[1]) : point;
}

}  // namespace stereoscope::health
