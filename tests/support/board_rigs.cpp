#include "support/board_rigs.hpp"

#include <opencv2/calib3d.hpp>

#include "base/cv_size.hpp"

namespace stereoscope::test {
namespace {

/// The right lens differs a little, as one of the same make would.
Lens true_lens(FitModel model, Size frame, double right) {
  const auto matrix = [&](double widths) {
    const double focal = widths * frame.width * (1 + 0.008 * right);
    return camera_matrix(focal, focal * 1.0005, frame.width * (0.51 - 0.025 * right),
                         frame.height * (0.49 + 0.02 * right));
  };
  const double p = 0.0006 - 0.001 * right;
  const double d = 0.004 * right;
  switch (model) {
    case FitModel::pinhole4: return {LensModel::pinhole, matrix(0.9), {-0.12 + d, 0.1, p, -p}};
    case FitModel::pinhole5:
      return {LensModel::pinhole, matrix(0.75), {-0.33 + d, 0.16 - d, p, -p, -0.04}};
    case FitModel::pinhole8:
      return {LensModel::pinhole, matrix(0.5), {0.6 + d, 0.05, p, -p, 0.001, 0.9, 0.14, 0.005}};
    case FitModel::equidistant:
      return {LensModel::equidistant, matrix(0.37), {-0.02 + d, 0.012, -0.004, 0.0005}};
    default: return {LensModel::double_sphere, matrix(0.24), {0, 0, 0, 0}, -0.2 + d, 0.59};
  }
}

cv::Affine3d in_eye(const StereoRig& rig, std::size_t eye, const cv::Affine3d& pose) {
  return eye == 0 ? pose : *rig.left_to_right * pose;
}

std::optional<Sighting> true_sighting(const RigCamera& camera, const Board& board,
                                      const cv::Affine3d& pose) {
  constexpr int margin = 12;
  const cv::Rect2d inside(margin, margin, camera.size->width - 2 * margin,
                          camera.size->height - 2 * margin);
  const std::vector<cv::Point3d> points = board.points();
  Sighting seen{.blur = 0.7};
  for (int id = 0; id < std::ssize(points); ++id) {
    const cv::Vec3d ray = cv::normalize(pose * cv::Vec3d(points[id]));
    const std::optional<cv::Point2d> pixel = camera.lens.project(ray);
    if (!pixel || !inside.contains(*pixel)) continue;
    // Beyond its reach, a lens model folds back into the frame.
    if (camera.lens.unproject(*pixel).value_or(cv::Vec3d()).dot(ray) < 0.9999) continue;
    seen.ids.push_back(id);
    seen.pixels.push_back(*pixel);
  }
  const std::size_t least = board.marker > 0 ? points.size() / 3 : points.size();
  return seen.ids.size() >= least ? std::optional(seen) : std::nullopt;
}

}  // namespace

StereoRig true_rig(FitModel model, Size frame) {
  return {.cameras = {{"left", true_lens(model, frame, 0), frame},
                      {"right", true_lens(model, frame, 1), frame}},
          .left_to_right =
              cv::Affine3d(cv::Vec3d(0.008, -0.015, 0.01), cv::Vec3d(-0.06, 0.001, 0.0005)),
          .unit = 1};
}

FitRequest request_for(const StereoRig& rig, const Board& board) {
  using enum FitModel;
  const Lens& lens = rig.cameras.front().lens;
  const bool kalibr = lens.model == LensModel::double_sphere ||
                      (lens.model == LensModel::pinhole && lens.distortion.size() == 4);
  FitRequest request{board,
                     {},
                     kalibr ? std::vector{pinhole4, equidistant, double_sphere}
                            : std::vector{pinhole5, pinhole8, equidistant}};
  for (const RigCamera& camera : rig.cameras) request.frames.push_back(*camera.size);
  return request;
}

BoardPoses varied_poses(const StereoRig& rig, const Board& board, int count, cv::RNG& random) {
  const RigCamera& left = rig.cameras.front();
  const auto between = [&](double low, double high) { return random.uniform(low, high); };
  BoardPoses poses;
  for (int tries = 0; std::ssize(poses) < count; ++tries) {
    CV_Assert(tries < 1000 * count);
    const std::optional<cv::Vec3d> direction = left.lens.unproject(
        {between(0.1, 0.9) * left.size->width, between(0.1, 0.9) * left.size->height});
    const double widths = between(1.7, 3.2) * left.lens.focal_lengths()[0] / left.size->width;
    const cv::Vec3d turn{between(-0.55, 0.55), between(-0.55, 0.55), between(-0.4, 0.4)};
    if (!direction) continue;
    const cv::Affine3d pose = board_pose(board, *direction, widths, turn);
    if (true_sighting(left, board, pose) &&
        true_sighting(rig.cameras.back(), board, in_eye(rig, rig.cameras.size() - 1, pose)))
      poses.push_back(pose);
  }
  return poses;
}

std::vector<BoardView> simulated_views(const StereoRig& rig, const Board& board,
                                       const BoardPoses& poses, double noise, cv::RNG& random) {
  std::vector<BoardView> views;
  for (const cv::Affine3d& pose : poses) {
    BoardView& view = views.emplace_back(BoardView{views.size()});
    for (std::size_t eye = 0; eye < rig.cameras.size(); ++eye) {
      std::optional<Sighting>& seen = view.eyes.at(eye);
      seen = true_sighting(rig.cameras[eye], board, in_eye(rig, eye, pose));
      if (!seen) continue;
      for (cv::Point2d& pixel : seen->pixels)
        pixel += cv::Point2d{random.gaussian(noise), random.gaussian(noise)};
    }
  }
  return views;
}

std::vector<BoardCamera> cameras_of(const StereoRig& rig) {
  std::vector<BoardCamera> cameras;
  for (const RigCamera& camera : rig.cameras)
    cameras.emplace_back(camera.lens, to_cv(*camera.size));
  return cameras;
}

double opencv_row_error(const StereoRig& rig, const std::vector<BoardView>& views) {
  const cv::Matx33d one = cv::Matx33d::eye();
  std::array<cv::Mat, 5> out;
  cv::stereoRectify(one, cv::Vec4d(), one, cv::Vec4d(), {2, 2}, rig.left_to_right->rotation(),
                    rig.left_to_right->translation(), out[0], out[1], out[2], out[3], out[4]);
  std::array<std::vector<cv::Point2d>, 2> pixels;
  for (const BoardView& view : views) {
    const auto& [left, right] = view.eyes;
    for (std::size_t i = 0; left && right && i < left->ids.size(); ++i) {
      const auto same = std::ranges::find(right->ids, left->ids[i]);
      if (same == right->ids.end()) continue;
      pixels[0].push_back(left->pixels[i]);
      pixels[1].push_back(right->pixels[same - right->ids.begin()]);
    }
  }
  std::array<cv::Mat, 2> rows;
  for (const std::size_t eye : {0, 1}) {
    const Lens& lens = rig.cameras.at(eye).lens;
    cv::Mat points;
    if (lens.model == LensModel::equidistant) {
      cv::fisheye::undistortPoints(pixels.at(eye), points, lens.matrix, lens.distortion,
                                   out.at(eye));
    } else {
      cv::undistortPoints(pixels.at(eye), points, lens.matrix, lens.distortion, out.at(eye), one,
                          {cv::TermCriteria::COUNT, 200, 0});
    }
    cv::extractChannel(points, rows.at(eye), 1);
  }
  return rig.cameras[0].lens.matrix(1, 1) * cv::norm(rows[0], rows[1]) /
         std::sqrt(pixels[0].size());
}

double transfer_error(const StereoRig& fitted, const StereoRig& truth, const Board& board,
                      const BoardPoses& poses) {
  double squares = 0;
  int count = 0;
  for (const cv::Affine3d& pose : poses) {
    const Sighting seen = true_sighting(truth.cameras[0], board, pose).value();
    for (const int id : seen.ids) {
      const cv::Vec3d point = pose * cv::Vec3d(board.point(id).x, board.point(id).y, 0);
      const cv::Vec3d ray =
          fitted.cameras[0].lens.unproject(*truth.cameras[0].lens.project(point)).value();
      const cv::Point2d miss =
          fitted.cameras[1].lens.project(*fitted.left_to_right * (ray * cv::norm(point))).value() -
          truth.cameras[1].lens.project(*truth.left_to_right * point).value();
      squares += miss.dot(miss);
      ++count;
    }
  }
  return std::sqrt(squares / count);
}

}  // namespace stereoscope::test
