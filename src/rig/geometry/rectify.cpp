#include "rig/geometry/rectify.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <opencv2/calib3d.hpp>

#include "base/cv_size.hpp"
#include "rig/geometry/given_rectification.hpp"
#include "rig/geometry/view_shape.hpp"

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
  const bool usable = projection(0, 0) > focal_length_for(widest_deg, size) &&
                      cv::Rect2d(0, 0, size.width, size.height)
                          .contains(cv::Point2d(projection(0, 2), projection(1, 2)));
  if (!usable) return std::nullopt;
  return Rectifications{{out[0], out[2]}, {out[1], out[3]}};
}

/// A camera, turned to its rectified direction.
struct TurnedCamera {
  Lens lens;
  LensReach reach;
  cv::Matx33d rotation;
  Size size;

  [[nodiscard]] bool sees(const cv::Vec3d& rectified_ray) const {
    const cv::Vec3d ray = rotation.t() * rectified_ray;
    const std::optional<cv::Point2d> pixel = reach.covers(ray) ? lens.project(ray) : std::nullopt;
    return pixel && cv::Rect2d(0, 0, size.width - 1, size.height - 1).contains(*pixel);
  }
};

std::vector<cv::Vec3d> border_rays(Size view, double focal) {
  constexpr int steps = 16;
  std::vector<cv::Vec3d> rays;
  for (int step = 0; step <= steps; ++step) {
    const double along = static_cast<double>(step) / steps - 0.5;
    for (const cv::Vec2d& edge :
         {cv::Vec2d(along, -0.5), {along, 0.5}, {-0.5, along}, {0.5, along}}) {
      rays.emplace_back(edge[0] * (view.width - 1), edge[1] * (view.height - 1), focal);
    }
  }
  return rays;
}

bool sees_whole_view(const TurnedCamera& camera, Size view, double focal) {
  return std::ranges::all_of(border_rays(view, focal),
                             [&](const cv::Vec3d& ray) { return camera.sees(ray); });
}

/// Whether anything of the camera's picture is on the border of the view.
bool reaches_border(const TurnedCamera& camera, Size view, double focal) {
  return std::ranges::any_of(border_rays(view, focal),
                             [&](const cv::Vec3d& ray) { return camera.sees(ray); });
}

/// By how many quarter turns the right camera is rolled against the left one.
int quarter_turns(const cv::Affine3d& pose) {
  const cv::Matx33d r = pose.rotation();
  // Roll has no meaning for cameras that look far apart.
  if (r(2, 2) < 0.5) return 0;
  return cvRound(std::atan2(r(1, 0) - r(0, 1), r(0, 0) + r(1, 1)) * 2 / std::numbers::pi);
}

/// OpenCV's rotations. It shares a roll between the cameras, which would lay both views on their
/// sides if one camera is mounted upside down; so whole quarter turns are taken out first.
Rectifications rotations_for(const cv::Affine3d& pose, Size view) {
  const int quarters = quarter_turns(pose);
  const cv::Affine3d unroll(cv::Vec3d(0, 0, -quarters * std::numbers::pi / 2));
  const Lens ideal{LensModel::pinhole, camera_matrix(1, 1, 0, 0), {0, 0, 0, 0}};
  Rectifications result = rectify_pinholes(ideal, ideal, unroll * pose, view, -1);
  result[1].rotation = result[1].rotation * unroll.rotation();
  // If the right camera then stands on the left, it is the left one that is upside down.
  const cv::Vec3d shift = result[1].rotation * pose.translation();
  if (std::abs(quarters) == 2 && shift[0] > std::abs(shift[1])) {
    for (Rectification& each : result) each.rotation = unroll.rotation() * each.rotation;
  }
  return result;
}

/// For any lenses: a centred view as wide as every camera fills.
Rectifications rectify_any(const StereoRig& rig, const std::vector<Size>& sizes, double alpha) {
  const Size view = sizes.front();
  Rectifications result{{cv::Matx33d::eye(), cv::Matx34d::eye()}};
  if (rig.left_to_right) result = rotations_for(*rig.left_to_right, view);
  std::vector<TurnedCamera> cameras;
  for (std::size_t eye = 0; eye < result.size(); ++eye) {
    const Lens& lens = rig.cameras[eye].lens;
    cameras.push_back({lens, LensReach(lens), result[eye].rotation, sizes[eye]});
  }
  const auto count = [&](const auto& test, double degrees) {
    return std::ranges::count_if(cameras, [&](const TurnedCamera& camera) {
      return test(camera, view, focal_length_for(degrees, view));
    });
  };
  constexpr double step_deg = 0.25;
  const bool pinholes = all_are(rig, LensModel::pinhole);
  // From the widest down, so that a ripple in a lens model does not end the search.
  double filled = widest_cropped_deg;
  while (filled > (pinholes ? 1 : 10) && count(sees_whole_view, filled) < std::ssize(cameras))
    filled -= step_deg;
  double whole = pinholes ? filled : widest_deg;
  while (alpha > 0 && whole < widest_deg && count(reaches_border, whole) > 0) whole += step_deg;
  const double focal = focal_length_for(std::lerp(filled, whole, alpha), view);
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

std::optional<Rectifications> rectify_with_opencv(const StereoRig& rig, Size size, double alpha) {
  const Lens& left = rig.cameras.front().lens;
  const Lens& right = rig.cameras.back().lens;
  if (rig.left_to_right && quarter_turns(*rig.left_to_right) != 0) return std::nullopt;
  if (all_are(rig, LensModel::pinhole)) {
    if (rig.left_to_right) return rectify_pinholes(left, right, *rig.left_to_right, size, alpha);
    const cv::Matx33d matrix =
        cv::getOptimalNewCameraMatrix(left.matrix, left.distortion, to_cv(size), alpha);
    return Rectifications{{cv::Matx33d::eye(), matrix * cv::Matx34d::eye()}};
  }
  if (rig.left_to_right && all_are(rig, LensModel::equidistant))
    return rectify_fisheyes(left, right, *rig.left_to_right, size, alpha);
  return std::nullopt;
}

/// For the worse eye.
struct Coverage {
  double of_frame = 1;
  double of_view = 1;
};

Coverage coverage_of(const StereoRig& rig, const std::vector<Size>& sizes,
                     const Rectifications& rectifications) {
  constexpr int side = 100;
  const cv::Matx33d shrink =
      camera_matrix(1.0 * side / sizes.front().width, 1.0 * side / sizes.front().height, 0, 0);
  Coverage least;
  for (std::size_t eye = 0; eye < rectifications.size(); ++eye) {
    const auto& [rotation, projection, size] = rectifications[eye];
    const RemapTable table =
        make_table(rig.cameras[eye].lens, {rotation, shrink * projection}, {side, side});
    least.of_frame = std::min(least.of_frame, measure_view(table, sizes[eye]).seen_share);
    least.of_view = std::min(least.of_view, valid_share(table, sizes[eye]));
  }
  return least;
}

}  // namespace

Rectifications compute_rectification(const StereoRig& rig, const std::vector<Size>& sizes,
                                     double alpha) {
  const std::optional<Rectifications> usual = rectify_with_opencv(rig, sizes.front(), alpha);
  if (!usual) return rectify_any(rig, sizes, alpha);
  if (!(usual->front().projection(0, 0) > 0)) return *usual;
  // OpenCV sizes the view by undistorting the frame's border, where the model may not hold.
  const Coverage got = coverage_of(rig, sizes, *usual);
  const bool patch = got.of_frame < 0.5;
  const bool speck = got.of_view < 0.25;
  if (!patch && !speck) return *usual;
  const Rectifications centred = rectify_any(rig, sizes, alpha);
  const Coverage other = coverage_of(rig, sizes, centred);
  constexpr double much = 1.5;
  const bool better = other.of_frame * other.of_view > much * got.of_frame * got.of_view;
  return better ? centred : *usual;
}

RemapTable make_table(const Lens& lens, const Rectification& rectification, Size output) {
  // Exactly so: rounding would put the first row or column just outside the frame.
  if (lens.model == LensModel::pinhole && changes_nothing(lens, rectification))
    return identity_table(output);
  RemapTable table(output);
  const cv::Matx33d ideal = rectification.projection.get_minor<3, 3>(0, 0);
  const bool pinhole = lens.model == LensModel::pinhole;
  if (pinhole) {
    cv::Mat x(to_cv(output), CV_32F, table.x.data());
    cv::Mat y(to_cv(output), CV_32F, table.y.data());
    cv::initUndistortRectifyMap(lens.matrix, lens.distortion, rectification.rotation, ideal,
                                to_cv(output), CV_32F, x, y);
  }
  const cv::Matx33d to_ray = (ideal * rectification.rotation).inv();
  const LensReach reach(lens);
  const cv::Point2d unseen(-1, -1);
  cv::parallel_for_(cv::Range(0, output.height), [&](const cv::Range& rows) {
    for (int row = rows.start; row < rows.end; ++row) {
      const auto ray = [&](int column) { return to_ray * cv::Vec3d(column, row, 1); };
      // A pinhole's cone is convex, so a row's ends speak for all of it.
      if (pinhole && reach.covers(ray(0)) && reach.covers(ray(output.width - 1))) continue;
      for (int column = 0; column < output.width; ++column) {
        const bool covered = reach.covers(ray(column));
        if (pinhole && covered) continue;
        const cv::Point2f pixel = covered ? lens.project(ray(column)).value_or(unseen) : unseen;
        table.x[table.index(column, row)] = pixel.x;
        table.y[table.index(column, row)] = pixel.y;
      }
    }
  });
  return table;
}

}  // namespace stereoscope
