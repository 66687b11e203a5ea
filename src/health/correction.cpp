#include "health/correction.hpp"

#include <opencv2/core.hpp>
#include <opencv2/core/affine.hpp>

#include "core/error.hpp"
#include "health/statistics.hpp"

namespace stereoscope::health {
namespace {

constexpr double degree = CV_PI / 180;
constexpr double largest_turn_deg = 3;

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
    return each(matches_, [&](const Match& m) { return row(1, m.right) - row(0, m.left); });
  }

  [[nodiscard]] double error(const Angles& angles) const {
    return median(each(differences(angles), [](double value) { return std::abs(value); }));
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

}  // namespace

Correction find_correction(const RowFit& fit, const Geometry& geometry) {
  const RowModel model(fit.matches, geometry);
  const Angles likely = Angles(1, 1, 1, 0.1) * degree;
  // A turn along the baseline hardly shows in the rows, and changes every distance. So it is made
  // only when it clearly helps.
  Angles rows_only = likely;
  rows_only[1 - geometry.axis()] = 1e-9;
  Angles angles = model.solve(rows_only);
  if (const Angles all = model.solve(likely); model.error(all) < 0.8 * model.error(angles) - 0.05)
    angles = all;

  Correction correction{turns_for(angles), cv::Vec3d(angles[0], angles[1], angles[2]) / degree,
                        model.error(angles)};
  if (const double size = cv::norm(angles) / degree; size > largest_turn_deg) {
    throw Error("the cameras are {:.1f} degrees out, too far for a correction. Calibrate again.",
                size);
  }
  if (correction.error_px > fit.alignment.error_px - 0.005) {
    throw Error("no turn lowers the vertical error of {:.2f} px, so nothing is changed.",
                fit.alignment.error_px);
  }
  return correction;
}

}  // namespace stereoscope::health
