#include "calib/rectify.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <opencv2/calib3d.hpp>

#include "core/cv_size.hpp"

namespace stereoscope {
namespace {

// A flat picture cannot hold all that a fisheye sees; beyond these the centre gets too small.
constexpr double widest_cropped_deg = 120;
constexpr double widest_deg = 150;

using Rectifications = std::vector<Rectification>;

double focal_length_for(double field_of_view_deg, Size size) {
  return std::max(size.width, size.height) /
         (2 * std::tan(field_of_view_deg * std::numbers::pi / 360));
}

bool all_are(const StereoRig& rig, LensModel model) {
  return std::ranges::all_of(rig.cameras,
                             [&](const RigCamera& camera) { return camera.lens.model == model; });
}

Rectifications rectify_pinholes(const Lens& left, const Lens& right, const cv::Affine3d& pose,
                                Size size, double alpha) {
  Rectifications result(2);
  cv::stereoRectify(left.matrix, left.distortion, right.matrix, right.distortion, to_cv(size),
                    pose.rotation(), pose.translation(), result[0].rotation, result[1].rotation,
                    result[0].projection, result[1].projection, cv::noArray(),
                    cv::CALIB_ZERO_DISPARITY, alpha);
  return result;
}

/// Nothing where OpenCV's method breaks down: near 180 degrees, and for a vertical rig.
std::optional<Rectifications> rectify_fisheyes(const Lens& left, const Lens& right,
                                               const cv::Affine3d& pose, Size size, double alpha) {
  const cv::Vec3d shift = pose.translation();
  if (std::abs(shift[1]) > std::abs(shift[0])) return std::nullopt;
  for (const Lens* lens : {&left, &right}) {
    if (std::max(size.width, size.height) / 2.0 > 1.3 * lens->matrix(0, 0)) return std::nullopt;
  }
  std::array<cv::Mat, 5> out;
  cv::fisheye::stereoRectify(left.matrix, left.distortion, right.matrix, right.distortion,
                             to_cv(size), pose.rotation(), shift, out[0], out[1], out[2], out[3],
                             out[4], cv::CALIB_ZERO_DISPARITY, to_cv(size), alpha);
  const cv::Matx34d projection = out[2];
  const bool usable =
      projection(0, 0) > focal_length_for(widest_deg, size) &&
      cv::Rect2d(0, 0, size.width, size.height).contains({projection(0, 2), projection(1, 2)});
  if (!usable) return std::nullopt;
  return Rectifications{{out[0], out[2]}, {out[1], out[3]}};
}

bool sees_whole_view(const Lens& lens, const cv::Matx33d& rotation, Size source, Size view,
                     double focal) {
  constexpr int steps = 16;
  const cv::Rect2d frame(0, 0, source.width - 1, source.height - 1);
  for (int step = 0; step <= steps; ++step) {
    const double along = static_cast<double>(step) / steps - 0.5;
    for (const cv::Vec2d& edge :
         {cv::Vec2d(along, -0.5), {along, 0.5}, {-0.5, along}, {0.5, along}}) {
      const cv::Vec3d ray(edge[0] * (view.width - 1), edge[1] * (view.height - 1), focal);
      const std::optional<cv::Point2d> pixel = lens.project(rotation.t() * ray);
      if (!pixel || !frame.contains(*pixel)) return false;
    }
  }
  return true;
}

/// For any lenses: OpenCV's rotations, and a centred view as wide as every camera fills.
Rectifications rectify_any(const StereoRig& rig, const std::vector<Size>& sizes, double alpha) {
  const Size view = sizes.front();
  Rectifications result{{cv::Matx33d::eye(), cv::Matx34d::eye()}};
  if (rig.left_to_right) {
    const Lens ideal{LensModel::pinhole, camera_matrix(1, 1, 0, 0), {0, 0, 0, 0}};
    result = rectify_pinholes(ideal, ideal, *rig.left_to_right, view, -1);
  }
  const auto all_see = [&](double degrees) {
    for (std::size_t eye = 0; eye < result.size(); ++eye) {
      if (!sees_whole_view(rig.cameras[eye].lens, result[eye].rotation, sizes[eye], view,
                           focal_length_for(degrees, view))) {
        return false;
      }
    }
    return true;
  };
  constexpr double narrowest_deg = 10;
  constexpr double step_deg = 0.25;
  double degrees = narrowest_deg;
  while (degrees < widest_cropped_deg && all_see(degrees + step_deg)) degrees += step_deg;
  const double focal = focal_length_for(std::lerp(degrees, widest_deg, alpha), view);
  const cv::Matx33d matrix =
      camera_matrix(focal, focal, (view.width - 1) / 2.0, (view.height - 1) / 2.0);
  for (Rectification& rectification : result)
    rectification.projection = matrix * cv::Matx34d::eye();
  if (rig.left_to_right) {
    const cv::Vec3d shift = result[1].rotation * rig.left_to_right->translation();
    for (const int axis : {0, 1}) result[1].projection(axis, 3) = focal * shift[axis];
  }
  return result;
}

}  // namespace

Rectifications compute_rectification(const StereoRig& rig, const std::vector<Size>& sizes,
                                     double alpha) {
  const Size size = sizes.front();
  const Lens& left = rig.cameras.front().lens;
  const Lens& right = rig.cameras.back().lens;
  if (all_are(rig, LensModel::pinhole)) {
    if (rig.left_to_right) return rectify_pinholes(left, right, *rig.left_to_right, size, alpha);
    const cv::Matx33d matrix =
        cv::getOptimalNewCameraMatrix(left.matrix, left.distortion, to_cv(size), alpha);
    return {{cv::Matx33d::eye(), matrix * cv::Matx34d::eye()}};
  }
  if (rig.left_to_right && all_are(rig, LensModel::equidistant)) {
    if (auto result = rectify_fisheyes(left, right, *rig.left_to_right, size, alpha))
      return *result;
  }
  return rectify_any(rig, sizes, alpha);
}

RemapTable make_table(const Lens& lens, const Rectification& rectification, Size output) {
  RemapTable table(output);
  const cv::Matx33d ideal = rectification.projection.get_minor<3, 3>(0, 0);
  if (lens.model == LensModel::pinhole) {
    cv::Mat x(to_cv(output), CV_32F, table.x.data());
    cv::Mat y(to_cv(output), CV_32F, table.y.data());
    cv::initUndistortRectifyMap(lens.matrix, lens.distortion, rectification.rotation, ideal,
                                to_cv(output), CV_32F, x, y);
    return table;
  }
  const cv::Matx33d to_ray = (ideal * rectification.rotation).inv();
  const cv::Point2d unseen(-1, -1);
  cv::parallel_for_(cv::Range(0, output.height), [&](const cv::Range& rows) {
    for (int row = rows.start; row < rows.end; ++row) {
      for (int column = 0; column < output.width; ++column) {
        const cv::Point2f pixel = lens.project(to_ray * cv::Vec3d(column, row, 1)).value_or(unseen);
        table.x[table.index(column, row)] = pixel.x;
        table.y[table.index(column, row)] = pixel.y;
      }
    }
  });
  return table;
}

}  // namespace stereoscope
