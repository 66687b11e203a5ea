#include "rig/health/correction.hpp"

#include <numeric>
#include <opencv2/core.hpp>
#include <opencv2/core/affine.hpp>
#include <span>

#include "base/error.hpp"
#include "base/log.hpp"
#include "base/statistics.hpp"
#include "base/text.hpp"

namespace stereoscope::health {
namespace {

constexpr double degree = CV_PI / 180;
constexpr double largest_turn_deg = 3;
// Both lie between what real rigs give when knocked and with another rig's calibration: see
// docs/check.md.
constexpr double largest_knock_deg = 1.25;
constexpr double most_small_pattern_px = 0.55;  ///< For a view of up to 800 pixels.

/// Radians: the right eye's turn from the left's about x, y and z, then a roll of both.
using Angles = cv::Vec4d;

std::array<cv::Matx33d, max_eyes> turns_for(const Angles& angles) {
  const cv::Vec3d half(angles[0] / 2, angles[1] / 2, angles[2] / 2);
  const cv::Vec3d both(0, 0, angles[3]);
  return {cv::Affine3d(both - half).rotation(), cv::Affine3d(both + half).rotation()};
}

class RowModel {
 public:
  RowModel(const Matches& matches, const Geometry& geometry)
      : matches_(matches), geometry_(geometry) {}

  [[nodiscard]] std::vector<double> differences(const Angles& angles) const {
    std::array<cv::Matx33d, max_eyes> warps = turns_for(angles);
    for (std::size_t eye = 0; eye < max_eyes; ++eye)
      warps.at(eye) = geometry_.lenses.at(eye) * warps.at(eye) * geometry_.lenses.at(eye).inv();
    const auto row = [&](std::size_t eye, cv::Point2f point) {
      const cv::Vec3d moved = warps.at(eye) * cv::Vec3d(point.x, point.y, 1);
      return moved[1 - geometry_.axis()] / moved[2];
    };
    return values_of(matches_, [&](const Match& m) { return row(1, m.right) - row(0, m.left); });
  }

  [[nodiscard]] double error(const Angles& angles) const {
    return median_of(differences(angles), [](double value) { return std::abs(value); });
  }

  /// Noise cancels among neighbouring points, and the error of a wrong lens does not.
  [[nodiscard]] double pattern(const Angles& angles) const {
    const std::vector<double> misses = differences(angles);
    const std::ptrdiff_t neighbours = std::min<std::ptrdiff_t>(15, std::ssize(misses));
    std::vector<std::size_t> order(misses.size());
    std::iota(order.begin(), order.end(), 0);
    const auto shared_miss = [&](const Match& match) {
      std::ranges::partial_sort(order, order.begin() + neighbours, {}, [&](std::size_t other) {
        const cv::Point2f apart = matches_[other].left - match.left;
        return apart.dot(apart);
      });
      const std::span nearest(order.begin(), order.begin() + neighbours);
      return std::abs(median_of(nearest, [&](std::size_t other) { return misses[other]; }));
    };
    return quantile(values_of(matches_, shared_miss), 0.9);
  }

  /// Robust Gauss-Newton. An angle that the points say little of stays within its `likely` size.
  [[nodiscard]] Angles solve(const Angles& likely) const {
    constexpr int rounds = 20;
    constexpr double nudge = 1e-6;
    Angles angles;
    for (int round = 0; round < rounds; ++round) {
      const std::vector<double> misses = differences(angles);
      const double scale = 2 * error(angles) + 0.02;
      std::vector<Angles> slopes(misses.size());
      cv::Matx44d normal;
      Angles pull;
      for (int k = 0; k < Angles::channels; ++k) {
        Angles nudged = angles;
        nudged[k] += nudge;
        const std::vector<double> after = differences(nudged);
        for (std::size_t i = 0; i < misses.size(); ++i)
          slopes[i][k] = (after[i] - misses[i]) / nudge;
        normal(k, k) = 1 / (likely[k] * likely[k]);
        pull[k] = normal(k, k) * angles[k];
      }
      for (std::size_t i = 0; i < misses.size(); ++i) {
        const double weight = 1 / (scale * scale + misses[i] * misses[i]);
        normal += weight * slopes[i] * slopes[i].t();
        pull += weight * misses[i] * slopes[i];
      }
      angles -= Angles(normal.solve(pull, cv::DECOMP_CHOLESKY));
    }
    return angles;
  }

 private:
  const Matches& matches_;
  const Geometry& geometry_;
};

std::string doubt_of(const Correction& correction, double most_pattern_px) {
  std::vector<std::string> reasons;
  if (const double size = cv::norm(correction.relative_deg); size > largest_knock_deg)
    reasons.push_back(fmt::format(
        "a correction of {:.1f} degrees is more than a knock to a camera explains", size));
  if (correction.pattern_px > most_pattern_px) {
    reasons.push_back(
        fmt::format("even when corrected, parts of the picture stay {:.1f} px out of line",
                    correction.pattern_px));
  } else if (correction.error_px > most_vertical_error_px) {
    reasons.push_back(
        fmt::format("even when corrected, the vertical error is {:.2f} px", correction.error_px));
  }
  return join(reasons, ", and ");
}

}  // namespace

Correction best_turns(const RowFit& fit, const StereoView& view) {
  const RowModel model(fit.matches, *view.geometry);
  const cv::Size size = view.eyes[0].size();
  const double most_pattern_px =
      most_small_pattern_px * std::max(1.0, std::max(size.width, size.height) / 800.0);
  const Angles likely = Angles(1, 1, 1, 0.1) * degree;
  // A turn along the baseline hardly shows in the rows, and changes every distance. So it is made
  // only when it clearly helps: it lowers the error, or takes away a pattern.
  Angles rows_only = likely;
  rows_only[1 - view.geometry->axis()] = 1e-9;
  Angles angles = model.solve(rows_only);
  if (const Angles all = model.solve(likely);
      model.error(all) < 0.8 * model.error(angles) - 0.05 ||
      (model.pattern(angles) > most_pattern_px && model.pattern(all) <= most_pattern_px))
    angles = all;

  Correction correction{turns_for(angles), cv::Vec3d(angles[0], angles[1], angles[2]) / degree,
                        model.error(angles), model.pattern(angles)};
  correction.doubt = doubt_of(correction, most_pattern_px);
  log::debug("the best turn is {:.2f} degrees, and leaves {:.2f} px with a pattern of {:.2f} px",
             cv::norm(correction.relative_deg), correction.error_px, correction.pattern_px);
  return correction;
}

Correction find_correction(const RowFit& fit, const StereoView& view) {
  Correction correction = best_turns(fit, view);
  if (const double size = cv::norm(correction.relative_deg); size > largest_turn_deg) {
    throw Error("the cameras are {:.1f} degrees out, too far for a correction. {}", size,
                other_calibration_advice);
  }
  if (correction.error_px > fit.alignment.error_px - 0.005) {
    throw Error("no correction lowers the vertical error of {:.2f} px, so nothing is changed.{}",
                fit.alignment.error_px,
                correction.doubt.empty() ? "" : fmt::format(" {}", other_calibration_advice));
  }
  return correction;
}

}  // namespace stereoscope::health
