#include "rig/geometry/stereo_geometry.hpp"

#include <cmath>

#include "rig/geometry/rectified_rig.hpp"

namespace stereoscope {
namespace {

cv::Matx33d lens_in(const cv::Matx34d& projection) { return projection.get_minor<3, 3>(0, 0); }

cv::Vec3d shift_in(const cv::Matx34d& projection) {
  return lens_in(projection).inv() * cv::Vec3d(projection.col(3).val);
}

cv::Matx34d projecting(const cv::Matx33d& lens, const cv::Affine3d& pose) {
  return lens * pose.matrix.get_minor<3, 4>(0, 0);
}

/// From the left rectified frame to the right one, if the calibration tells.
std::optional<cv::Affine3d> pose_between_views(const StereoRig& rig) {
  const Rectification& left = *rig.cameras[0].rectification;
  const Rectification& right = *rig.cameras[1].rectification;
  const double posed = rig.left_to_right ? cv::norm(rig.left_to_right->translation()) : 0;
  // A file's P may measure from a third camera, as KITTI's do.
  cv::Vec3d shift = shift_in(right.projection) - shift_in(left.projection);
  const double stated = cv::norm(shift);
  if (stated == 0) {
    if (posed == 0) return std::nullopt;
    return cv::Affine3d(right.rotation) * *rig.left_to_right * cv::Affine3d(left.rotation.t());
  }
  // The unit is the pose's, which P need not share. Only P is sure of the direction.
  if (posed > 0) shift *= posed / stated;
  for (double& part : shift.val) {
    if (std::abs(part) < 1e-9 * cv::norm(shift)) part = 0;
  }
  return cv::Affine3d(cv::Matx33d::eye(), shift);
}

/// OpenCV's Q, also for pixels that are not square. Nothing unless a point's two pixels differ
/// along one axis only, by an amount that depends on its depth alone.
std::optional<cv::Matx44d> reprojection(const cv::Matx34d& p1, const cv::Matx34d& p2, Size view) {
  constexpr double most_slant = 0.02;
  constexpr double most_error_pixels = 0.5;
  const cv::Vec3d shift = shift_in(p2) - shift_in(p1);
  const int along = std::abs(shift[1]) > std::abs(shift[0]) ? 1 : 0;
  if (!(std::hypot(shift[1 - along], shift[2]) < most_slant * std::abs(shift[along])))
    return std::nullopt;

  const cv::Matx33d to_ray = lens_in(p1).inv();
  const double far_disparity = p1(along, 2) - p2(along, 2);
  for (const int x : {0, view.width}) {
    for (const int y : {0, view.height}) {
      const cv::Vec3d far = lens_in(p2) * to_ray * cv::Vec3d(x, y, 1);
      cv::Vec2d error(x - far[0] / far[2], y - far[1] / far[2]);
      error[along] -= far_disparity;
      if (!(cv::norm(error) <= most_error_pixels)) return std::nullopt;
    }
  }
  cv::Matx44d q;
  for (const int row : {0, 1, 2}) {
    q(row, 0) = p1(0, 0) * to_ray(row, 0);
    q(row, 1) = p1(0, 0) * to_ray(row, 1);
    q(row, 3) = p1(0, 0) * to_ray(row, 2);
  }
  q(3, 2) = -p1(0, 0) / (p2(along, along) * shift[along]);
  q(3, 3) = -far_disparity * q(3, 2);
  return q;
}

}  // namespace

StereoGeometry geometry_of(const Calibration& calibration) {
  const std::vector<RemapTable>& tables = calibration.tables;
  StereoGeometry geometry = calibration.stated_geometry;
  geometry.rectified = true;
  for (std::size_t eye = 0; eye < tables.size(); ++eye)
    geometry.valid.at(eye) = valid_rectangle(tables[eye], calibration.report.cameras.at(eye).size);
  if (const RectifiedRig* rig = calibration.rig.get()) {
    geometry.p1 = std::to_array(projecting(lens_in(rig->projection(0)), {}).val);
    if (const auto pose = tables.size() > 1 ? pose_between_views(rig->rig) : std::nullopt) {
      geometry.p2 = std::to_array(projecting(lens_in(rig->projection(1)), *pose).val);
      geometry.metres_per_unit = rig->rig.unit;
    }
  }
  if (!geometry.p1 || !geometry.p2) return geometry;
  const std::optional<cv::Matx44d> q = reprojection(
      cv::Matx34d(geometry.p1->data()), cv::Matx34d(geometry.p2->data()), tables.front().size);
  if (q) geometry.q = std::to_array(q->val);
  return geometry;
}

StereoGeometry unrectified_geometry(const std::vector<Size>& pictures) {
  StereoGeometry geometry;
  for (std::size_t eye = 0; eye < pictures.size(); ++eye)
    geometry.valid.at(eye).size = pictures[eye];
  return geometry;
}

}  // namespace stereoscope
