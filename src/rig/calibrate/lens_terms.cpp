#include "rig/calibrate/lens_terms.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <opencv2/core.hpp>

#include "base/vectors.hpp"

namespace stereoscope::fit {
namespace {

constexpr double degree = CV_PI / 180;
constexpr int term_count = lens_size - first_term;

/// In radians at the centre's scale.
std::optional<double> radius_at(const Lens& lens, double angle) {
  const auto right = lens.project({std::sin(angle), 0, std::cos(angle)});
  const auto left = lens.project({-std::sin(angle), 0, std::cos(angle)});
  if (!right || !left) return std::nullopt;
  return (right->x - left->x) / 2 / lens.focal_lengths()[0];
}

struct RadialSample {
  double angle;
  double radius;
};
using RadialCurve = std::vector<RadialSample>;

/// A rational model starts with the divisor that suits a fisheye, which has no pole.
Lens pinhole_like(const RadialCurve& curve, FitModel model) {
  const cv::Vec2d below = model == FitModel::pinhole8 ? cv::Vec2d(10.0 / 9, 5.0 / 21) : cv::Vec2d();
  cv::Matx33d normal = cv::Matx33d::eye() * 1e-9;
  cv::Vec3d right;
  for (const auto& [angle, radius] : curve) {
    const double flat = std::tan(angle);
    const double s = flat * flat;
    const double plain = flat / (1 + s * (below[0] + s * below[1]));
    const cv::Vec3d row = cv::Vec3d(s, s * s, model == FitModel::pinhole4 ? 0 : s * s * s) * plain;
    normal += row * row.t();
    right += row * (radius - plain);
  }
  const cv::Vec3d k = normal.solve(right, cv::DECOMP_SVD);
  return {.distortion = {k[0], k[1], 0, 0, k[2], below[0], below[1], 0}};
}

/// By trying them all, as its cost has more than one valley.
Lens double_sphere_like(const RadialCurve& curve) {
  constexpr int steps = 60;
  Lens best;
  double least = std::numeric_limits<double>::infinity();
  Lens lens{LensModel::double_sphere};
  for (int i = 0; i < steps * steps; ++i) {
    const auto [row, column] = std::div(i, steps);
    lens.xi = std::lerp(-0.6, 0.9, 1.0 * row / steps);
    lens.alpha = 1.0 * column / steps;
    double error = 0;
    for (const auto& [angle, radius] : curve)
      error += std::pow(radius_at(lens, angle).value_or(1e3) - radius, 2);
    if (error < least) std::tie(best, least) = std::pair(lens, error);
  }
  return best;
}

/// How large each term is likely to be, in OpenCV's order. `radius` is the frame's.
std::array<double, term_count> likely_terms(FitModel model, double radius) {
  // A narrow lens needs larger terms for the same effect.
  const double s = std::pow(std::clamp(radius, 0.4, 1.0), -2);
  constexpr double decentred = 0.005;
  switch (model) {
    case FitModel::equidistant:
      return {0.4 * s, 0.15 * s * s, 0.06 * s * s * s, 0.025 * s * s * s * s, 1, 1, 1, 1};
    case FitModel::double_sphere: return {0.5, 1, 1, 1, 1, 1, 1, 1};
    case FitModel::pinhole8:
      return {2 * s, s * s, decentred, decentred, 0.3 * s * s * s, 2 * s, s * s, 0.3 * s * s * s};
    default: return {0.7 * s, 0.3 * s * s, decentred, decentred, 0.1 * s * s * s, 1, 1, 1};
  }
}

std::array<double, term_count> likely_terms(const Bundle& bundle, std::size_t eye, Size frame) {
  return likely_terms(bundle.model, corner_radius(FittedRig(bundle).lenses.at(eye), frame));
}

}  // namespace

double widest_corner(const Bundle& bundle, std::size_t eye) {
  const FittedRig rig(bundle);
  double cosine = 1;
  for (const View& view : bundle.views) {
    const cv::Affine3d pose = rig.pose_in(view, eye);
    for (const Corner& corner : view.corners) {
      if (!corner.pixels.at(eye)) continue;
      const cv::Vec3d point = pose * cv::Vec3d(corner.place.x, corner.place.y, 0);
      cosine = std::min(cosine, point[2] / cv::norm(point));
    }
  }
  return std::acos(cosine);
}

double corner_radius(const Lens& lens, Size frame) {
  const cv::Vec2d centre(lens.matrix(0, 2), lens.matrix(1, 2));
  return std::hypot(std::max(centre[0], frame.width - 1 - centre[0]) / lens.focal_lengths()[0],
                    std::max(centre[1], frame.height - 1 - centre[1]) / lens.focal_lengths()[1]);
}

std::optional<Bundle> with_model(const Bundle& bundle, FitModel model, const FitRequest& request) {
  if (model == bundle.model) return bundle;
  Bundle changed = bundle;
  changed.model = model;
  for (std::size_t eye = 0; eye < request.frames.size(); ++eye) {
    const Lens old = FittedRig(bundle).lenses.at(eye);
    const double widest = widest_corner(bundle, eye);
    const bool sphere = model == FitModel::double_sphere;
    if (!sphere && widest > 85 * degree) return std::nullopt;
    constexpr int samples = 16;
    RadialCurve curve;
    for (int i = 1; i <= samples; ++i) {
      const double angle = widest * i / samples;
      curve.push_back({angle, radius_at(old, angle).value_or(angle)});
    }
    Lens lens = sphere ? double_sphere_like(curve) : pinhole_like(curve, model);
    lens.matrix = old.matrix * camera_matrix(1 + lens.xi, 1 + lens.xi, 0, 0);
    set_lens(changed.shared, eye, lens);
  }
  set_priors(changed, request);
  return changed;
}

void set_priors(Bundle& bundle, const FitRequest& request) {
  // Numbers that nothing depends on, such as a lone camera's second lens, are held at 0.
  Shared deviations = Shared::all(1);
  constexpr double unknown = 1e6;
  for (std::size_t eye = 0; eye < request.frames.size(); ++eye) {
    double* lens = deviations.val + eye * lens_size;
    std::fill_n(lens, first_term, unknown);
    std::ranges::copy(likely_terms(bundle, eye, request.frames[eye]), lens + first_term);
  }
  if (request.frames.size() == max_eyes)
    std::fill(deviations.val + rig_at, deviations.val + bend_at, unknown);
  const cv::Point2d far = request.board.point(request.board.grid().area() - 1);
  constexpr double likely_sag = 0.01;  // Of the way from the middle to the edge.
  std::fill(deviations.val + bend_at, deviations.val + stretch_at,
            likely_sag / (std::max(far.x, far.y) / 2));
  constexpr double likely_stretch = 0.002;
  std::fill(deviations.val + stretch_at, deviations.val + shared_size, likely_stretch);
  bundle.priors.assign(shared_size, {});
  for (int i = 0; i < shared_size; ++i) bundle.priors[i][i] = 1 / deviations[i];
}

void add_twin_priors(Bundle& bundle, const FitRequest& request) {
  constexpr double likeness = 30;
  const std::array likely = likely_terms(bundle, 0, request.frames.front());
  const bool pinhole = FittedRig(bundle).lenses[0].model == LensModel::pinhole;
  for (int term = 0; term < term_count; ++term) {
    if (pinhole && (term == 2 || term == 3)) continue;  // These come from the mounting.
    Shared& row = bundle.priors.emplace_back();
    row[first_term + term] = likeness / likely.at(term);
    row[lens_size + first_term + term] = -row[first_term + term];
  }
}

double reach_of(const Lens& lens, Size frame) {
  constexpr double widest_view = 75 * degree;
  constexpr int steps = 1500;
  const double whole = corner_radius(lens, frame);
  double reached = 0;
  for (int step = 1; step <= steps && reached < whole; ++step) {
    const double radius = radius_at(lens, widest_view * step / steps).value_or(0);
    // A leap is a pole of a rational model.
    if (!(radius > reached) || radius > reached + 0.02) return reached / whole;
    reached = radius;
  }
  return 1;
}

}  // namespace stereoscope::fit
