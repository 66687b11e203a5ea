#include "rig/calibrate/bundle_geometry.hpp"

#include <algorithm>
#include <opencv2/calib3d.hpp>

#include "base/statistics.hpp"

namespace stereoscope::fit {
namespace {

Lens lens_of(FitModel model, const double* numbers) {
  const double* k = numbers + first_term;
  const cv::Matx33d matrix = camera_matrix(numbers[0], numbers[1], numbers[2], numbers[3]);
  switch (model) {
    case FitModel::pinhole4: return {LensModel::pinhole, matrix, {k, k + 4}};
    case FitModel::pinhole5: return {LensModel::pinhole, matrix, {k, k + 5}};
    case FitModel::pinhole8: return {LensModel::pinhole, matrix, {k, k + 8}};
    case FitModel::equidistant: return {LensModel::equidistant, matrix, {k, k + 4}};
    default:
      return {LensModel::double_sphere,
              matrix * camera_matrix(1 + k[0], 1 + k[0], 0, 0),
              {0, 0, 0, 0},
              k[0],
              k[1]};
  }
}

/// The rotation that takes the z axis to this direction.
cv::Affine3d facing(const cv::Vec3d& direction) {
  const cv::Vec3d axis(-direction[1], direction[0], 0);
  return {cv::normalize(axis) * std::atan2(cv::norm(axis), direction[2]), cv::Vec3d()};
}

}  // namespace

cv::Affine3d to_affine(const Pose& pose) { return {cv::Vec3d(pose.val), cv::Vec3d(pose.val + 3)}; }

Pose to_pose(const cv::Affine3d& affine) {
  const cv::Vec3d r = affine.rvec();
  const cv::Vec3d t = affine.translation();
  return {r[0], r[1], r[2], t[0], t[1], t[2]};
}

void set_lens(Shared& shared, std::size_t eye, const Lens& lens) {
  const cv::Vec2d focal = lens.focal_lengths();
  std::vector<double> numbers{focal[0], focal[1], lens.matrix(0, 2), lens.matrix(1, 2)};
  const std::vector<double> terms =
      lens.model == LensModel::double_sphere ? std::vector{lens.xi, lens.alpha} : lens.distortion;
  numbers.insert(numbers.end(), terms.begin(), terms.end());
  numbers.resize(lens_size);
  std::ranges::copy(numbers, shared.val + eye * lens_size);
}

void set_rig(Shared& shared, const cv::Affine3d& left_to_right) {
  std::ranges::copy(to_pose(left_to_right).val, shared.val + rig_at);
}

FittedRig::FittedRig(FitModel model, const Shared& numbers)
    : shared(numbers),
      lenses{lens_of(model, numbers.val), lens_of(model, numbers.val + lens_size)},
      left_to_right(to_affine(Pose(numbers.val + rig_at))) {}

cv::Affine3d FittedRig::pose_in(const View& view, std::size_t eye) const {
  return eye == 0 ? to_affine(view.pose) : left_to_right * to_affine(view.pose);
}

std::vector<Residual> FittedRig::residuals(const View& view, std::size_t eye) const {
  const cv::Point2d nowhere(1e6, 1e6);
  const cv::Affine3d pose = pose_in(view, eye);
  std::vector<Residual> all;
  for (const Corner& corner : view.corners) {
    const std::optional<cv::Point2d>& found = corner.pixels.at(eye);
    if (!found) continue;
    const cv::Vec3d point = pose * cv::Vec3d(shaped(shared.val, corner.place).data());
    all.push_back({*found, lenses.at(eye).project(point).value_or(nowhere) - *found});
  }
  return all;
}

std::optional<Pose> FittedRig::guess_pose(const View& view, std::size_t eye) const {
  constexpr std::size_t enough = 40;
  const std::vector<Corner> corners = seen_by(view, eye).corners;
  const std::size_t count = std::min(enough, corners.size());
  std::vector<std::pair<cv::Point2d, cv::Vec3d>> rays;
  cv::Vec3d middle;
  for (std::size_t i = 0; i < count; ++i) {
    // Squares of a number, so as not to fall in step with the board's columns.
    const std::size_t stride = corners.size() / count;
    const Corner& corner = corners[i * corners.size() / count + i * i % stride];
    if (const std::optional<cv::Vec3d> ray = lenses.at(eye).unproject(*corner.pixels.at(eye))) {
      rays.emplace_back(corner.place, *ray);
      middle += *ray;
    }
  }
  // OpenCV wants a flat picture. A camera that faces the board has one, however wide the lens.
  const cv::Affine3d turn = facing(middle);
  std::vector<cv::Point3d> places;
  std::vector<cv::Point2d> flat;
  for (const auto& [place, ray] : rays) {
    const cv::Vec3d turned = turn.rotation().t() * ray;
    if (turned[2] < 0.2) continue;
    places.emplace_back(place.x, place.y, 0);
    flat.emplace_back(turned[0] / turned[2], turned[1] / turned[2]);
  }
  cv::Vec3d rotation;
  cv::Vec3d shift;
  if (places.size() < 4 ||
      !cv::solvePnP(places, flat, cv::Matx33d::eye(), cv::noArray(), rotation, shift, false,
                    cv::SOLVEPNP_IPPE) ||
      !std::isfinite(rotation.dot(shift)))
    return std::nullopt;
  const cv::Affine3d pose = turn * cv::Affine3d(rotation, shift);
  return to_pose(eye == 0 ? pose : left_to_right.inv() * pose);
}

bool sees(const View& view, std::size_t eye) {
  return std::ranges::any_of(
      view.corners, [&](const Corner& corner) { return corner.pixels.at(eye).has_value(); });
}

View seen_by(View view, std::size_t eye) {
  std::erase_if(view.corners, [&](const Corner& corner) { return !corner.pixels.at(eye); });
  for (Corner& corner : view.corners) corner.pixels.at(1 - eye).reset();
  return view;
}

double squared_error(const std::vector<Residual>& residuals) {
  double sum = 0;
  for (const Residual& residual : residuals) sum += residual.error.dot(residual.error);
  return sum;
}

double typical_error(const std::vector<Residual>& residuals) {
  constexpr double median_length = 1.177;  // Of two normal deviates.
  return median_of(residuals, [](const Residual& each) { return cv::norm(each.error); }) /
         median_length;
}

}  // namespace stereoscope::fit
