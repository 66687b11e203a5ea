#include "io/ros/camera_info.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "base/log.hpp"
#include "base/text.hpp"
#include "image/frame.hpp"
#include "rig/geometry/given_rectification.hpp"
#include "rig/geometry/rectified_rig.hpp"

namespace stereoscope::ros {
namespace {

/// From an upright pixel to the stored one.
cv::Matx33d to_stored(const Orientation& orientation, Size stored) {
  const RemapTable corner = fold_into(orientation, identity_table({2, 2}), stored);
  const std::vector<float>& x = corner.x;
  const std::vector<float>& y = corner.y;
  return {x[1] - x[0], x[2] - x[0], x[0], y[1] - y[0], y[2] - y[0], y[0], 0, 0, 1};
}

/// False if ROS has no such model.
bool set_distortion(CameraInfo& info, const Lens& lens, const cv::Matx33d& turn) {
  std::vector<double> d = lens.distortion;
  if (lens.model == LensModel::equidistant) {
    info.distortion_model = "equidistant";
    info.d = d;
    return true;
  }
  constexpr std::size_t plain = 5;
  constexpr std::size_t rational = 8;
  while (!d.empty() && d.back() == 0) d.pop_back();
  if (lens.model != LensModel::pinhole || d.size() > rational) return false;
  d.resize(d.size() > plain ? rational : plain);
  // The tangential terms, as (p2, p1), turn with the picture.
  const cv::Vec3d tangential = turn * cv::Vec3d(d[3], d[2], 0);
  d[2] = tangential[1];
  d[3] = tangential[0];
  info.distortion_model = d.size() == plain ? "plumb_bob" : "rational_polynomial";
  info.d = d;
  return true;
}

}  // namespace

CameraInfo to_camera_info(const RectifiedRig* rig, std::size_t eye, Size stored,
                          const Orientation& orientation) {
  CameraInfo info{static_cast<std::uint32_t>(stored.height),
                  static_cast<std::uint32_t>(stored.width)};
  if (rig == nullptr) return info;
  const RigCamera camera = rig->as_used(eye);
  const cv::Matx33d pixels = to_stored(orientation, stored);
  cv::Matx33d turn = pixels;
  turn(0, 2) = turn(1, 2) = 0;
  // No rotation undoes a mirror.
  if (cv::determinant(turn) < 0 || !set_distortion(info, camera.lens, turn)) return info;
  const Rectification& rectification = camera.rectification.value();
  std::ranges::copy((pixels * camera.lens.matrix * turn.t()).val, info.k.begin());
  std::ranges::copy((rectification.rotation * turn.t()).val, info.r.begin());
  cv::Matx34d projection = rectification.projection;
  // ROS measures from the left camera, and KITTI, for one, from a third.
  for (const int row : {0, 1, 2}) projection(row, 3) = 0;
  if (eye == 1) {
    const cv::Vec2d offset = baseline_in(rig->rig.cameras[0].rectification->projection,
                                         rig->rig.cameras[1].rectification->projection);
    const int along = std::abs(offset[1]) > std::abs(offset[0]) ? 1 : 0;
    const double metres = cv::norm(rig->baseline()) * rig->rig.unit.value_or(1);
    projection(along, 3) -= projection(along, along) * std::copysign(metres, offset[along]);
  }
  std::ranges::copy(projection.val, info.p.begin());
  return info;
}

void report_assumed_unit(const RectifiedRig* rig) {
  if (rig == nullptr || rig->rig.unit || rig->fits.size() < max_eyes) return;
  // Few rigs are wider, and few baselines in squares, centimetres or millimetres are shorter.
  constexpr double widest_usual_metres = 0.6;
  const double baseline = cv::norm(rig->baseline());
  if (baseline == 0) return;
  log::write(baseline > widest_usual_metres ? log::Level::warning : log::Level::info,
             fmt::format("{} gives no known unit, so ROS will read the recorded baseline as "
                         "{:.4g} metres. If that is wrong, give --unit mm, cm or a length such as "
                         "25mm.",
                         rig->rig.files, baseline));
}

CameraInfo of_rectified_frames(CameraInfo info) {
  info.d.clear();
  std::ranges::copy(cv::Matx33d::eye().val, info.r.begin());
  std::ranges::copy(cv::Matx34d(info.p.data()).get_minor<3, 3>(0, 0).val, info.k.begin());
  return info;
}

bool are_rectified_pair(const CameraInfo& left, const CameraInfo& right) {
  // Where a region lies in the rectified view depends on the program that rectified it.
  const auto is_whole = [](const CameraInfo& info) {
    return info.region_height_width == std::array{0U, 0U} ||
           info.region_height_width == std::array{info.height, info.width};
  };
  const auto agree = [&](std::size_t at) {
    return std::abs(left.p.at(at) - right.p.at(at)) < 0.01;
  };
  if (!is_whole(left) || !is_whole(right) || left.p[0] <= 0 || !agree(0) || !agree(5)) return false;
  const cv::Vec2d baseline = baseline_in(cv::Matx34d(left.p.data()), cv::Matx34d(right.p.data()));
  return baseline != cv::Vec2d() && agree(std::abs(baseline[1]) > std::abs(baseline[0]) ? 2 : 6);
}

CalibrationFile to_calibration_file(const CameraInfo& info, std::size_t eye) {
  // Drivers of lenses without distortion leave these two empty.
  const std::vector<double> d = info.d.empty() ? std::vector<double>(5) : info.d;
  std::string model = info.d.empty() ? "" : info.distortion_model;
  std::erase_if(model, [](char c) { return c != '_' && squash({&c, 1}).empty(); });
  std::string text = fmt::format(
      R"({{"camera_name": "{}", "distortion_model": "{}", "D": [{}], "K": [{}], "R": [{}], "P": [{}])",
      eye_name(eye), model.empty() ? "plumb_bob" : model, fmt::join(d, ", "),
      fmt::join(info.k, ", "), fmt::join(info.r, ", "), fmt::join(info.p, ", "));
  if (info.width > 0)
    text += fmt::format(R"(, "width": {}, "height": {})", info.width, info.height);
  text += fmt::format(R"(, "binning_x": {}, "binning_y": {})", info.binning[0], info.binning[1]);
  text += fmt::format(R"(, "roi": {{"x_offset": {}, "y_offset": {}, "height": {}, "width": {}}})",
                      info.region_corner[0], info.region_corner[1], info.region_height_width[0],
                      info.region_height_width[1]);
  return {fmt::format("{} CameraInfo", eye_name(eye)), text + "}\n"};
}

}  // namespace stereoscope::ros
