#include "rig/calibrate/review.hpp"

#include <algorithm>
#include <cmath>

#include "base/statistics.hpp"

namespace stereoscope::fit {
namespace {

/// Clean pictures fit better than this, but a finder's own bias does not average out.
constexpr double least_noise = 0.025;

/// What one eye saw, placed by itself.
struct Solo {
  std::size_t eye = 0;
  View view;
  double blur = 0;
  double noise = 1e6;  ///< Huge if it fits no pose.
};

/// The root mean square of a coordinate, allowing for what this many numbers have absorbed.
double deviation(const std::vector<Residual>& residuals, int absorbed) {
  return std::sqrt(squared_error(residuals) /
                   std::max(1.0, 2.0 * static_cast<double>(residuals.size()) - absorbed));
}

Solo place_alone(const Bundle& bundle, const Candidate& candidate, std::size_t eye, double noise) {
  const FittedRig rig(bundle);
  Solo solo{eye, seen_by(candidate.view, eye), candidate.blur.at(eye)};
  const std::optional<Pose> pose = rig.guess_pose(solo.view, eye);
  if (!pose) return solo;
  solo.view.pose = *pose;
  solo.view.noise.at(eye) = noise;
  if (!adjust_pose(bundle, solo.view)) return solo;
  const std::vector<Residual> residuals = rig.residuals(solo.view, eye);
  const double wild = std::max(0.5, 6 * std::max(noise, typical_error(residuals)));
  std::vector<Corner> sound;
  for (std::size_t i = 0; i < residuals.size(); ++i) {
    if (cv::norm(residuals[i].error) < wild) sound.push_back(solo.view.corners[i]);
  }
  if (sound.size() < residuals.size()) {
    const bool too_many = 4 * sound.size() < 3 * residuals.size();
    solo.view.corners = sound;
    if (too_many || !adjust_pose(bundle, solo.view)) return solo;
  }
  solo.noise = deviation(rig.residuals(solo.view, eye), Pose::channels);
  return solo;
}

/// An eye's views that are good enough.
std::vector<Solo> sound_solos(const Bundle& bundle, const std::vector<Candidate>& candidates,
                              std::size_t eye, Review& result) {
  const FittedRig rig(bundle);
  std::vector<double> errors;
  for (const View& view : bundle.views) {
    if (sees(view, eye)) errors.push_back(typical_error(rig.residuals(view, eye)));
  }
  const double expected = std::max(least_noise, median(errors));
  std::vector<Solo> solos;
  for (const Candidate& candidate : candidates) {
    if (sees(candidate.view, eye)) solos.push_back(place_alone(bundle, candidate, eye, expected));
  }
  const double usual = median_of(solos, &Solo::noise);
  const double noise = std::max(least_noise, usual);
  const double blur = median_of(solos, &Solo::blur);
  result.noise = std::max(result.noise, noise);
  std::erase_if(solos, [&](const Solo& solo) {
    // A near board is often a little out of focus, and still worth having.
    const bool blurred = solo.blur > (solo.noise > 2 * usual ? 1.8 : 3) * std::max(blur, 0.5);
    if (!blurred && solo.noise < std::max(4 * noise, 0.2)) return false;
    result.dropped.push_back(
        {solo.view.index, eye, blurred ? DropReason::blurred : DropReason::misfit});
    return true;
  });
  for (Solo& solo : solos) solo.view.noise.at(eye) = std::max(noise, solo.noise);
  return solos;
}

struct Duo {
  const Solo* left;
  const Solo* right;
  View view;
  double strain = 1e6;
};

/// About their mean.
double squared_scatter(std::vector<Residual> residuals) {
  cv::Point2d mean;
  for (const Residual& each : residuals) mean += each.error / static_cast<double>(residuals.size());
  for (Residual& each : residuals) each.error -= mean;
  return squared_error(residuals);
}

/// With a `slip`, the strain is what a shift of the right eye's corners does not explain.
Duo place_together(const Bundle& bundle, const Solo& left, const Solo& right, double slip = 0) {
  const FittedRig rig(bundle);
  Duo duo{&left, &right, left.view};
  std::vector<Corner>& corners = duo.view.corners;
  for (const Corner& corner : right.view.corners) {
    const auto same = std::ranges::find(corners, corner.place, &Corner::place);
    if (same == corners.end()) {
      corners.push_back(corner);
    } else {
      same->pixels[1] = corner.pixels[1];
    }
  }
  duo.view.noise[1] = right.view.noise[1];
  duo.view.slip = slip;
  const auto error = [&](const View& for_left, const View& for_right) {
    const std::vector<Residual> in_right = rig.residuals(for_right, 1);
    return squared_error(rig.residuals(for_left, 0)) +
           (slip > 0 ? squared_scatter(in_right) : squared_error(in_right));
  };
  View from_right = duo.view;
  from_right.pose = right.view.pose;
  if (error(from_right, from_right) < error(duo.view, duo.view)) duo.view = from_right;
  if (!adjust_pose(bundle, duo.view)) return duo;
  const auto count = static_cast<double>(left.view.corners.size() + right.view.corners.size());
  duo.strain =
      std::sqrt(std::max(0.0, error(duo.view, duo.view) - error(left.view, right.view)) / count);
  return duo;
}

double correlation_in(const FittedRig& rig, const std::vector<View>& views) {
  double products = 0;
  double squares = 1;
  for (View view : views) {
    std::erase_if(view.corners,
                  [](const Corner& each) { return !each.pixels[0] || !each.pixels[1]; });
    const std::vector<Residual> left = rig.residuals(view, 0);
    const std::vector<Residual> right = rig.residuals(view, 1);
    for (std::size_t i = 0; i < left.size(); ++i) {
      const cv::Point2d a = left[i].error / view.noise[0];
      const cv::Point2d b = right[i].error / view.noise[1];
      products += a.dot(b);
      squares += (a.dot(a) + b.dot(b)) / 2;
    }
  }
  return std::clamp(products / squares, 0.0, 0.9);
}

}  // namespace

Review review(const Bundle& bundle, const std::vector<Candidate>& candidates) {
  Review result;
  Bundle plain = bundle;
  plain.correlation = 0;
  const FittedRig rig(bundle);
  const std::array solos{sound_solos(plain, candidates, 0, result),
                         sound_solos(plain, candidates, 1, result)};
  const auto index_of = [](const Solo& solo) { return solo.view.index; };
  std::vector<Duo> duos;
  for (std::size_t eye = 0; eye < max_eyes; ++eye) {
    const std::vector<Solo>& others = solos.at(1 - eye);
    for (const Solo& solo : solos.at(eye)) {
      const auto other = std::ranges::find(others, solo.view.index, index_of);
      if (other == others.end()) {
        result.views.push_back(solo.view);
      } else if (eye == 0) {
        duos.push_back(place_together(plain, solo, *other));
      }
    }
  }
  result.strain = quantile(values_of(duos, &Duo::strain), 0.45);
  const bool slipping = result.strain > result.noise;
  for (Duo& duo : duos) {
    const double noise = std::max(duo.view.noise[0], duo.view.noise[1]);
    if (duo.strain > std::max((slipping ? 8 : 4) * result.strain, 1.5 * noise)) {
      result.dropped.push_back({duo.view.index, std::nullopt, DropReason::not_simultaneous});
      result.views.insert(result.views.end(), {duo.left->view, duo.right->view});
      continue;
    }
    // A typical pair's strain is about a fifth of the shifts' deviation.
    if (slipping)
      duo =
          place_together(plain, *duo.left, *duo.right, std::max(5 * result.strain, 2 * duo.strain));
    for (double& each : duo.view.noise) each = std::hypot(each, duo.strain);
    result.views.push_back(duo.view);
  }
  if (!slipping) result.correlation = correlation_in(rig, result.views);
  return result;
}

}  // namespace stereoscope::fit
