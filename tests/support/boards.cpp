#include "support/boards.hpp"

#include <cmath>
#include <opencv2/imgproc.hpp>

#include "base/optional_parts.hpp"

namespace stereoscope::test {
namespace {

constexpr int ray_step = 16;

cv::Vec3d ray_at_angles(const cv::Vec2d& angles) {
  const double angle = cv::norm(angles) + 1e-12;
  return {angles[0] * std::sin(angle) / angle, angles[1] * std::sin(angle) / angle,
          std::cos(angle)};
}

/// By Newton's method. Not a number where the lens sees nothing.
cv::Vec3d ray_through(const Lens& lens, cv::Point2d pixel) {
  constexpr double nudge = 1e-6;
  const auto miss = [&](const cv::Vec2d& angles) {
    return cv::Vec2d(lens.project(ray_at_angles(angles)).value_or(cv::Point2d(NAN, NAN)) - pixel);
  };
  cv::Vec2d angles;
  for (int round = 0; round < 30; ++round) {
    const cv::Vec2d now = miss(angles);
    if (cv::norm(now) < 1e-5) return ray_at_angles(angles);
    const cv::Vec2d across = (miss(angles + cv::Vec2d(nudge, 0)) - now) / nudge;
    const cv::Vec2d down = (miss(angles + cv::Vec2d(0, nudge)) - now) / nudge;
    const cv::Vec2d step = cv::Matx22d(across[0], down[0], across[1], down[1]).inv() * now;
    angles -= step * std::min(1.0, 0.4 / cv::norm(step));
  }
  return cv::Vec3d::all(NAN);
}

/// Gives `count` rows, from rows that are `ray_step` apart and start one step early.
cv::Mat interpolate_rows(const cv::Mat& coarse, int count) {
  cv::Mat fine(count, coarse.cols, coarse.type());
  for (int y = 0; y < count; ++y) {
    const double t = y % ray_step / double{ray_step};
    const auto row = [&](int i) { return coarse.row(y / ray_step + i); };
    // Lagrange's cubic. OpenCV's own is not exact even for a straight line.
    fine.row(y) = row(0) * (-t * (t - 1) * (t - 2) / 6) +
                  row(1) * ((t + 1) * (t - 1) * (t - 2) / 2) +
                  row(2) * (-(t + 1) * t * (t - 2) / 2) + row(3) * ((t + 1) * t * (t - 1) / 6);
  }
  return fine;
}

}  // namespace

std::string finder_problem(const Board& board) {
  if (!board.has_markers()) return {};
  return why_missing(board.kind == BoardKind::charuco ? OptionalPart::aruco
                                                      : OptionalPart::apriltag);
}

cv::Affine3d board_pose(const Board& board, const cv::Vec3d& direction, double widths,
                        const cv::Vec3d& turn) {
  const cv::Point2d far = board.point(board.grid().area() - 1);
  const cv::Vec3d ray = cv::normalize(direction);
  const cv::Vec3d axis(-ray[1], ray[0], 0);
  const cv::Affine3d facing(axis * (std::acos(ray[2]) / (cv::norm(axis) + 1e-12)),
                            ray * widths * cv::norm(far));
  return facing * cv::Affine3d(turn) *
         cv::Affine3d(cv::Vec3d(), cv::Vec3d(-far.x / 2, -far.y / 2, 0));
}

BoardCamera::BoardCamera(Lens lens, cv::Size size) : lens_(std::move(lens)) {
  cv::Mat3f coarse(size / ray_step + cv::Size(4, 4));
  for (int y = 0; y < coarse.rows; ++y) {
    for (int x = 0; x < coarse.cols; ++x)
      coarse(y, x) = ray_through(lens_, cv::Point(x - 1, y - 1) * ray_step);
  }
  rays_ = interpolate_rows(interpolate_rows(coarse.t(), size.width).t(), size.height);
}

cv::Mat BoardCamera::picture(const Board& board, const cv::Affine3d& pose,
                             const Exposure& exposure) const {
  cv::RNG random(static_cast<std::uint64_t>(1e6 * cv::norm(pose.translation())));
  cv::Mat1f light(rays_.size() / 24);
  random.fill(light, cv::RNG::UNIFORM, 0.05, 0.5);
  cv::resize(light, light, rays_.size(), 0, 0, cv::INTER_CUBIC);
  BoardRenderer(board).draw(rays_, pose, 1.5, light);
  cv::GaussianBlur(light, light, {}, exposure.blur);
  for (int x = 0; x < light.cols; ++x) light.col(x) *= 1 - exposure.shading * x / light.cols;
  cv::pow(cv::max(light, 0), 1 / exposure.gamma, light);
  cv::Mat1f noise(light.size());
  random.fill(noise, cv::RNG::NORMAL, 0, exposure.noise);
  cv::Mat picture;
  cv::Mat(light + noise).convertTo(picture, exposure.white > 255 ? CV_16U : CV_8U, exposure.white);
  return picture;
}

Sighting BoardCamera::truth(const Board& board, const cv::Affine3d& pose) const {
  const LensReach reach(lens_);
  const std::vector<cv::Point3d> points = board.points();
  Sighting seen;
  for (int id = 0; id < std::ssize(points); ++id) {
    const cv::Vec3d ray = pose * cv::Vec3d(points[id]);
    const std::optional<cv::Point2d> pixel = lens_.project(ray);
    if (!pixel || !reach.covers(ray) ||
        !cv::Rect2d(0, 0, rays_.cols - 1, rays_.rows - 1).contains(*pixel))
      continue;
    seen.ids.push_back(id);
    seen.pixels.push_back(*pixel);
  }
  return seen;
}

double BoardCamera::error(const Board& board, const cv::Affine3d& pose,
                          const Sighting& seen) const {
  const std::vector<cv::Point3d> points = board.points();
  double least = INFINITY;
  for (const std::vector<int>& turn : board.symmetries()) {
    double sum = 0;
    for (std::size_t i = 0; i < seen.ids.size(); ++i) {
      const auto pixel = lens_.project(pose * cv::Vec3d(points.at(turn.at(seen.ids[i]))));
      const cv::Point2d miss = pixel.value_or(cv::Point2d(1e6, 1e6)) - seen.pixels[i];
      sum += miss.dot(miss);
    }
    least = std::min(least, std::sqrt(sum / static_cast<double>(seen.ids.size())));
  }
  return least;
}

}  // namespace stereoscope::test
