#include "rig/calibrate/held_out.hpp"

#include <algorithm>
#include <cmath>

#include "rig/calibrate/lens_terms.hpp"

namespace stereoscope::fit {
namespace {

class RootMeanSquare {
 public:
  void add(double value) {
    sum_ += value * value;
    ++count_;
  }
  [[nodiscard]] std::optional<double> value() const {
    return count_ > 0 ? std::optional(std::sqrt(sum_ / count_)) : std::nullopt;
  }

 private:
  double sum_ = 0;
  int count_ = 0;
};

/// In a rectified view that has the left lens's focal length.
void add_row_errors(const FittedRig& rig, const View& view, double least_cosine,
                    RootMeanSquare& errors) {
  const cv::Affine3d to_left = rig.left_to_right.inv();
  const cv::Vec3d along = cv::normalize(to_left.translation());
  const cv::Vec3d axis(0, 0, 1);
  const cv::Vec3d down = cv::normalize((axis + to_left.rotation() * axis).cross(along));
  const cv::Vec3d ahead = along.cross(down);
  const double focal =
      rig.lenses[0].focal_lengths()[std::abs(along[0]) > std::abs(along[1]) ? 1 : 0];
  for (const Corner& corner : view.corners) {
    if (!corner.pixels[0] || !corner.pixels[1]) continue;
    const std::optional<cv::Vec3d> left = rig.lenses[0].unproject(*corner.pixels[0]);
    const std::optional<cv::Vec3d> own = rig.lenses[1].unproject(*corner.pixels[1]);
    if (!left || !own) continue;
    const cv::Vec3d right = to_left.rotation() * *own;
    if (std::min(left->dot(ahead), right.dot(ahead)) < least_cosine) continue;
    errors.add(focal * (left->dot(down) / left->dot(ahead) - right.dot(down) / right.dot(ahead)));
  }
}

/// One over the distance at which the two pixels' rays pass each other. Unlike the distance, it is
/// nearly linear in the rig's numbers.
double nearness(const FittedRig& rig, cv::Point2d left, cv::Point2d right) {
  const cv::Vec3d a =
      rig.left_to_right.rotation() * rig.lenses[0].unproject(left).value_or(cv::Vec3d());
  const cv::Vec3d b = rig.lenses[1].unproject(right).value_or(cv::Vec3d());
  const cv::Vec3d normal = b.cross(rig.left_to_right.translation());
  return a.cross(b).dot(normal) / normal.dot(normal);
}

std::optional<double> depth_margin(const Trial& trial, const FitRequest& request, double distance) {
  const FittedRig rig(trial.bundle);
  const cv::Rect2d right_frame(0, 0, request.frames[1].width, request.frames[1].height);
  RootMeanSquare margins;
  for (const auto& [x, y] : {std::pair{2, 2}, {1, 1}, {1, 3}, {3, 1}, {3, 3}}) {
    const cv::Point2d left(x * request.frames[0].width / 4.0, y * request.frames[0].height / 4.0);
    const std::optional<cv::Vec3d> ray = rig.lenses[0].unproject(left);
    const auto right =
        ray ? rig.lenses[1].project(rig.left_to_right * (*ray * distance)) : std::nullopt;
    if (!right || !right_frame.contains(*right) || !rig.lenses[1].unproject(*right)) continue;
    margins.add(
        estimate(trial, [&](const FittedRig& other) { return nearness(other, left, *right); })
            .margin *
        distance * distance);
  }
  return margins.value();
}

}  // namespace

ModelScore score_of(const Trial& trial, const FitRequest& request) {
  RootMeanSquare reprojection;
  RootMeanSquare rows;
  RootMeanSquare wide_rows;
  for (std::size_t i = 0; i < trial.bundle.views.size(); ++i) {
    const Bundle others{trial.bundle.model, trial.firmness.without.at(i)};
    const FittedRig rig(others);
    View view = trial.bundle.views[i];
    adjust_pose(others, view);  // If it cannot, the residuals are huge.
    for (std::size_t eye = 0; eye < max_eyes; ++eye) {
      for (const Residual& residual : rig.residuals(view, eye))
        reprojection.add(cv::norm(residual.error));
    }
    add_row_errors(rig, view, least_rectified_cosine, rows);
    add_row_errors(rig, view, std::cos(75 * CV_PI / 180), wide_rows);
  }
  ModelScore score{trial.bundle.model, reprojection.value().value_or(0), rows.value()};
  score.wide_row_error = wide_rows.value();
  for (std::size_t eye = 0; eye < request.frames.size(); ++eye) {
    score.reach = std::min(score.reach,
                           reach_of(FittedRig(trial.bundle).lenses.at(eye), request.frames[eye]));
  }
  return score;
}

Estimate estimate(const Trial& trial, const std::function<double(const FittedRig&)>& quantity) {
  const auto& [covariance, without] = trial.firmness;
  const Bundle& bundle = trial.bundle;
  Shared slope;
  for (int i = 0; i < shared_size; ++i) {
    Shared step;
    step[i] = std::min(1e-3 * std::sqrt(covariance(i, i)), 1e-4);
    slope[i] = (quantity({bundle.model, bundle.shared + step}) -
                quantity({bundle.model, bundle.shared - step})) /
               (2 * step[i]);
  }
  const auto count = static_cast<double>(without.size());
  double sum = 0;
  double squares = 0;
  for (const Shared& other : without) {
    const double change = slope.dot(other - bundle.shared);
    sum += change;
    squares += change * change;
  }
  const double jackknife = (squares - sum * sum / count) * (count - 1) / count;
  constexpr double deviations = 1.96;
  return {quantity(FittedRig(bundle)),
          deviations * std::sqrt(std::max(jackknife, slope.dot(covariance * slope)))};
}

std::vector<DepthError> depth_errors(const Trial& trial, const FitRequest& request) {
  constexpr std::size_t wanted = 4;
  const FittedRig rig(trial.bundle);
  const double baseline = cv::norm(rig.left_to_right.translation());
  const double focal = rig.lenses[0].focal_lengths()[0];
  std::vector<DepthError> errors;
  for (const double distance :
       {0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1., 2., 5., 10., 20., 50., 100., 200.}) {
    if (distance < 5 * baseline || errors.size() == wanted) continue;
    if (const std::optional<double> margin = depth_margin(trial, request, distance))
      errors.push_back(
          {distance, *margin, distance * distance * matching_error_px / (focal * baseline)});
  }
  return errors;
}

}  // namespace stereoscope::fit
