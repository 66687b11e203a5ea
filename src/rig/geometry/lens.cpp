#include "rig/geometry/lens.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <opencv2/calib3d.hpp>
#include <span>

#include "base/text.hpp"

namespace stereoscope {
namespace {

using OptionalPoint = std::optional<cv::Point2d>;

/// Of a pinhole, where the square of the radius is `s`.
double radial_scale(std::span<const double> k, double s) {
  return (1 + s * (k[0] + s * (k[1] + s * k[4]))) / (1 + s * (k[5] + s * (k[6] + s * k[7])));
}

OptionalPoint project_pinhole(const Lens& lens, const cv::Vec3d& ray) {
  if (ray[2] <= 0) return std::nullopt;
  // OpenCV takes microseconds for one point, so it is left only the rare prism and tilt terms.
  if (std::array<double, 8> k{}; lens.distortion.size() <= k.size()) {
    std::ranges::copy(lens.distortion, k.begin());
    const double x = ray[0] / ray[2];
    const double y = ray[1] / ray[2];
    const double s = x * x + y * y;
    const double scale = radial_scale(k, s) + 2 * (k[2] * y + k[3] * x);
    return cv::Point2d(x * scale + k[3] * s, y * scale + k[2] * s);
  }
  std::vector<cv::Point2d> projected;
  cv::projectPoints(std::vector{cv::Point3d(ray)}, cv::Vec3d(), cv::Vec3d(), cv::Matx33d::eye(),
                    lens.distortion, projected);
  return projected.front();
}

// Kannala and Brandt (2006). Unlike OpenCV's, this holds beyond 90 degrees.
OptionalPoint project_equidistant(const Lens& lens, const cv::Vec3d& ray) {
  const std::vector<double>& k = lens.distortion;
  const double radius = std::sqrt(ray[0] * ray[0] + ray[1] * ray[1]);
  if (radius == 0) return ray[2] > 0 ? OptionalPoint({0, 0}) : std::nullopt;
  const double angle = std::atan2(radius, ray[2]);
  const double square = angle * angle;
  const double bent =
      angle * (1 + square * (k[0] + square * (k[1] + square * (k[2] + square * k[3]))));
  return cv::Point2d(ray[0], ray[1]) * (bent / radius);
}

// Mei and Rives (2007).
OptionalPoint project_omnidirectional(const Lens& lens, const cv::Vec3d& ray) {
  const double length = cv::norm(ray);
  if (ray[2] <= -length * (lens.xi > 1 ? 1 / lens.xi : lens.xi)) return std::nullopt;
  const cv::Point2d p = cv::Point2d(ray[0], ray[1]) / (ray[2] + lens.xi * length);
  const std::vector<double>& k = lens.distortion;
  const double square = p.dot(p);
  const cv::Point2d tangential(2 * k[2] * p.x * p.y + k[3] * (square + 2 * p.x * p.x),
                               2 * k[3] * p.x * p.y + k[2] * (square + 2 * p.y * p.y));
  return p * (1 + square * (k[0] + square * k[1])) + tangential;
}

// Double sphere (Usenko, Demmel and Cremers, 2018) has beta 1; extended unified has xi 0.
OptionalPoint project_unified(const Lens& lens, const cv::Vec3d& ray) {
  const double z = ray[2] + lens.xi * cv::norm(ray);
  const double length = std::sqrt(lens.beta * (ray[0] * ray[0] + ray[1] * ray[1]) + z * z);
  const double alpha = lens.alpha;
  const double reach = alpha > 0.5 ? (1 - alpha) / alpha : alpha / (1 - alpha);
  if (!(z > -reach * length)) return std::nullopt;
  return cv::Point2d(ray[0], ray[1]) / (alpha * length + (1 - alpha) * z);
}

OptionalPoint project_to_unit_plane(const Lens& lens, const cv::Vec3d& ray) {
  switch (lens.model) {
    case LensModel::pinhole: return project_pinhole(lens, ray);
    case LensModel::equidistant: return project_equidistant(lens, ray);
    case LensModel::omnidirectional: return project_omnidirectional(lens, ray);
    default: return project_unified(lens, ray);
  }
}

constexpr int steps_in_a_degree = 50;
constexpr double angle_step = std::numbers::pi / 180 / steps_in_a_degree;

/// How far from the centre each step of angle lands, as far as the model has an answer.
std::vector<double> radii_of(const Lens& lens) {
  std::vector<double> radii;
  if (lens.model == LensModel::pinhole) {
    std::vector<double> k = lens.distortion;
    k.resize(8);
    for (int i = 0; i <= 90 * steps_in_a_degree; ++i) {
      const double radius = std::tan(i * angle_step - 1e-9);
      radii.push_back(radius * radial_scale(k, radius * radius));
    }
    return radii;
  }
  Lens radial = lens;
  radial.matrix = cv::Matx33d::eye();
  if (lens.model == LensModel::omnidirectional) radial.distortion[2] = radial.distortion[3] = 0;
  for (int i = 0; i < 180 * steps_in_a_degree; ++i) {
    const std::optional<cv::Point2d> point =
        radial.project({std::sin(i * angle_step), 0, std::cos(i * angle_step)});
    if (!point) break;
    radii.push_back(point->x);
  }
  return radii;
}

double widest_angle(const Lens& lens) {
  // A rational model often has a pole that a zero all but cancels. That makes a thin ripple, and
  // the picture goes on beyond it.
  constexpr std::size_t ripple = 3 * steps_in_a_degree;
  const std::vector<double> radii = radii_of(lens);
  const auto rises = [&](std::size_t i) { return i + 1 < radii.size() && radii[i + 1] > radii[i]; };
  std::size_t last = 0;
  while (true) {
    while (rises(last)) ++last;
    if (!rises(last + ripple) || !(radii[last + ripple] > radii[last - std::min(last, ripple)]))
      return static_cast<double>(last) * angle_step;
    last += ripple;
  }
}

/// `turn` is as long as the ray's angle from the axis, so it reaches behind the lens too.
cv::Vec3d ray_turned_by(cv::Point2d turn) {
  const double angle = std::sqrt(turn.dot(turn));
  const double scale = angle > 0 ? std::sin(angle) / angle : 1;
  return {turn.x * scale, turn.y * scale, std::cos(angle)};
}

}  // namespace

std::optional<cv::Point2d> Lens::project(const cv::Vec3d& ray) const {
  const OptionalPoint p = project_to_unit_plane(*this, ray);
  if (!p) return std::nullopt;
  return cv::Point2d(matrix(0, 0) * p->x + matrix(0, 2), matrix(1, 1) * p->y + matrix(1, 2));
}

cv::Vec2d Lens::focal_lengths() const { return cv::Vec2d(matrix(0, 0), matrix(1, 1)) / (1 + xi); }

// Newton's method, in short steps from inside, so as not to leap over a fold of the model.
std::optional<cv::Vec3d> Lens::unproject(cv::Point2d pixel) const {
  constexpr int most_steps = 30;
  constexpr double longest_step = 0.2;
  constexpr double nudge = 1e-7;
  const cv::Point2d wanted((pixel.x - matrix(0, 2)) / matrix(0, 0),
                           (pixel.y - matrix(1, 2)) / matrix(1, 1));
  const auto at = [&](cv::Point2d turn) {
    return project_to_unit_plane(*this, ray_turned_by(turn));
  };
  const double radius = std::sqrt(wanted.dot(wanted));
  cv::Point2d turn = radius > 0 ? wanted * (std::atan(radius * (1 + xi)) / radius) : wanted;
  for (int count = 0; count < most_steps; ++count) {
    const OptionalPoint here = at(turn);
    if (!here) break;
    const cv::Point2d miss = wanted - *here;
    if (miss.dot(miss) < 1e-24) return ray_turned_by(turn);
    const OptionalPoint right = at({turn.x + nudge, turn.y});
    const OptionalPoint below = at({turn.x, turn.y + nudge});
    if (!right || !below) break;
    const cv::Point2d across = *right - *here;
    const cv::Point2d down = *below - *here;
    if (!(across.cross(down) > 0)) break;
    const cv::Point2d step =
        cv::Point2d(miss.cross(down), across.cross(miss)) * (nudge / across.cross(down));
    turn += step * std::min(1.0, longest_step / std::sqrt(step.dot(step)));
  }
  return std::nullopt;
}

LensReach::LensReach(const Lens& lens) : cosine_(std::cos(widest_angle(lens))) {}

std::optional<LensModel> distortion_model_named(std::string_view name) {
  const std::string word = squash(name);
  const auto mentions = [&](std::initializer_list<std::string_view> parts) {
    return std::ranges::any_of(parts, [&](std::string_view part) { return contains(word, part); });
  };
  if (mentions({"equi", "fisheye", "kannala", "kb4"})) return LensModel::equidistant;
  if (!mentions({"inverse"}) && mentions({"plumb", "rational", "radtan", "radialtangential",
                                          "brown", "pinhole", "opencv", "none"})) {
    return LensModel::pinhole;
  }
  return std::nullopt;
}

}  // namespace stereoscope
