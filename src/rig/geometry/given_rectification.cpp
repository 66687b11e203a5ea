#include "rig/geometry/given_rectification.hpp"

#include <algorithm>
#include <cmath>

#include "base/log.hpp"

namespace stereoscope {
namespace {

using Pair = std::vector<Rectification>;

// In pixels. The larger leaves room for matrices that were typed in with few decimals.
constexpr double unseen_error = 0.1;
constexpr double rounding_error = 1;

/// The axis along which the cameras stand: 0 for x, 1 for y.
int axis_of(double x, double y) { return std::abs(y) > std::abs(x) ? 1 : 0; }

cv::Vec3d baseline_by(const cv::Affine3d& pose, const Rectification& left) {
  return left.rotation * pose.inv().translation();
}

/// How far apart the two P put one direction. Only their centres along the baseline may differ.
double projection_error(const Pair& pair, Size size, int along) {
  const cv::Matx34d& left = pair[0].projection;
  const cv::Matx34d& right = pair[1].projection;
  const auto stretch = [&](int axis) {
    return std::abs(right(axis, axis) / left(axis, axis) - 1) *
           (axis == 0 ? size.width : size.height) / 2;
  };
  const int across = 1 - along;
  return std::max(stretch(along), stretch(across) + std::abs(right(across, 2) - left(across, 2)));
}

/// About how many pixels the two R leave the eyes out of line, if the pose is true.
double rotation_error(const Pair& pair, const cv::Affine3d& pose, int along) {
  const cv::Matx33d between = pair[1].rotation * pose.rotation() * pair[0].rotation.t();
  const double angle =
      std::atan2(cv::norm(between - between.t()) / std::sqrt(2.0), cv::trace(between) - 1);
  // A slanting baseline shows only in what is near; here, ten baselines away.
  const cv::Vec3d direction = cv::normalize(baseline_by(pose, pair[0]));
  const double slant = std::hypot(direction[1 - along], direction[2]) / 10;
  return pair[0].projection(0, 0) * (angle + slant);
}

bool is_unturned(const Rectification& rectification) {
  return cv::norm(rectification.rotation - cv::Matx33d::eye()) < 1e-9;
}

bool is_ideal(const RigCamera& camera) {
  return changes_nothing(camera.lens, *camera.rectification);
}

void set_baseline(Pair& pair, int along, double length) {
  for (Rectification& each : pair) each.projection(0, 3) = each.projection(1, 3) = 0;
  pair[1].projection(along, 3) = -pair[1].projection(along, along) * length;
}

std::string describe_difference(const StereoRig& rig, const Pair& pair, int along) {
  const auto values = [&](const Rectification& each) {
    const cv::Matx34d& p = each.projection;
    return fmt::format("{:.6g}, {:.6g}, {:.6g}", p(0, 0), p(1, 1), p(1 - along, 2));
  };
  return fmt::format(
      "{}: the projection matrices cannot rectify a pair, as their fx, fy and {} differ ({} and "
      "{})",
      rig.files, along == 0 ? "cy" : "cx", values(pair[0]), values(pair[1]));
}

/// False if the pose must take the place of R and P.
bool test_against_pose(const StereoRig& rig, Pair& pair, Size size, CalibrationReport& report) {
  const cv::Affine3d& pose = *rig.left_to_right;
  const cv::Vec2d stated = baseline_in(pair[0].projection, pair[1].projection);
  const cv::Vec3d posed = baseline_by(pose, pair[0]);
  const bool has_baseline = stated != cv::Vec2d();
  const int along = has_baseline ? axis_of(stated[0], stated[1]) : axis_of(posed[0], posed[1]);
  // Some files give the pose from right to left.
  const double error =
      std::min(rotation_error(pair, pose, along), rotation_error(pair, pose.inv(), along));
  const bool unequal = projection_error(pair, size, along) > unseen_error;
  const bool unturned = std::ranges::all_of(pair, is_unturned) &&
                        !(has_baseline && !unequal && std::ranges::all_of(rig.cameras, is_ideal));
  const bool of_single_cameras = (unturned && (unequal || error > unseen_error)) ||
                                 (!has_baseline && (unequal || error > rounding_error));
  if (of_single_cameras && !rig.corrected) {
    log::info("{}: each camera's own R and P do not rectify the pair, so the pose is used",
              rig.files);
    return false;
  }
  if (unequal && !rig.corrected) {
    report.warn(describe_difference(rig, pair, along) + "; rectifying from R and T instead.");
    return false;
  }
  if (unequal) {
    report.warn(describe_difference(rig, pair, along) + ". Calibrate the cameras as a pair.");
  } else if (error > rounding_error) {
    report.warn(fmt::format(
        "{}: the rectification matrices disagree with the pose, R and T, by about {:.0f} pixels; "
        "assuming that the pose is wrong. To use it instead, remove R1, R2, P1 and P2.",
        rig.files, error));
  }
  if (!has_baseline) set_baseline(pair, along, posed[along]);
  return true;
}

/// Any ideal lens will do for a rectified view, so the right eye can take the left one's.
void share_projection(const StereoRig& rig, Pair& pair, Size size, CalibrationReport& report) {
  const cv::Vec2d stated = baseline_in(pair[0].projection, pair[1].projection);
  const int along = axis_of(stated[0], stated[1]);
  if (stated == cv::Vec2d() || projection_error(pair, size, along) <= unseen_error) return;
  report.warn(describe_difference(rig, pair, along) + "; using the left one's for both." +
              (std::ranges::all_of(pair, is_unturned)
                   ? " That assumes parallel cameras. Calibrate them as a pair."
                   : ""));
  pair[1].projection = pair[0].projection;
  pair[0].size = pair[1].size = size;
  set_baseline(pair, along, stated[along]);
}

}  // namespace

cv::Vec2d baseline_in(const cv::Matx34d& left, const cv::Matx34d& right) {
  const auto position = [](const cv::Matx34d& p) {
    return cv::Vec2d(-p(0, 3) / p(0, 0), -p(1, 3) / p(1, 1));
  };
  return position(right) - position(left);
}

RigCamera ideal_camera(std::string name, const cv::Matx34d& projection, std::optional<Size> size) {
  return {std::move(name),
          {LensModel::pinhole, projection.get_minor<3, 3>(0, 0), {0, 0, 0, 0}},
          size,
          Rectification{cv::Matx33d::eye(), projection}};
}

StereoRig already_rectified(const cv::Matx33d& left, const cv::Matx33d& right, double baseline,
                            std::optional<Size> size) {
  cv::Matx34d shifted = cv::Matx34d::eye();
  shifted(0, 3) = -baseline;
  return {.cameras = {ideal_camera("left", left * cv::Matx34d::eye(), size),
                      ideal_camera("right", right * shifted, size)}};
}

bool changes_nothing(const Lens& lens, const Rectification& rectification) {
  return is_unturned(rectification) &&
         lens.matrix == rectification.projection.get_minor<3, 3>(0, 0) &&
         std::ranges::all_of(lens.distortion, [](double c) { return c == 0; });
}

std::optional<Pair> given_rectification(const StereoRig& rig, Size left_size,
                                        CalibrationReport& report) {
  Pair given;
  for (const RigCamera& camera : rig.cameras) {
    if (!camera.rectification) return std::nullopt;
    given.push_back(*camera.rectification);
  }
  if (given.size() == 1) return given;
  const Size size = given[0].size.value_or(left_size);
  if (rig.left_to_right && cv::norm(rig.left_to_right->translation()) > 0) {
    if (!test_against_pose(rig, given, size, report)) return std::nullopt;
  } else {
    share_projection(rig, given, size, report);
  }
  return given;
}

}  // namespace stereoscope
