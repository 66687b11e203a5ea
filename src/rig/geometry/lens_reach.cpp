#include "rig/geometry/lens_reach.hpp"

#include <cmath>
#include <numbers>

namespace stereoscope {
namespace {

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
      const double s = radius * radius;
      radii.push_back(radius * (1 + s * (k[0] + s * (k[1] + s * k[4]))) /
                      (1 + s * (k[5] + s * (k[6] + s * k[7]))));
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

}  // namespace

LensReach::LensReach(const Lens& lens) : cosine_(std::cos(widest_angle(lens))) {}

}  // namespace stereoscope
