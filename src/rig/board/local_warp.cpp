#include "rig/board/local_warp.hpp"

#include <cmath>
#include <opencv2/core.hpp>

namespace stereoscope {

double LocalWarp::least_scale() const {
  const double turning = std::hypot(slope(0, 0) + slope(1, 1), slope(1, 0) - slope(0, 1));
  const double stretching = std::hypot(slope(0, 0) - slope(1, 1), slope(1, 0) + slope(0, 1));
  return (turning - stretching) / 2;
}

std::optional<LocalWarp> fit_local_warp(const std::vector<Anchor>& anchors, cv::Point2d place) {
  constexpr int terms = 10;
  constexpr double reach = 3.7;
  constexpr double spread = 1.4;
  // A cubic. Its higher terms are pulled towards zero, so that a few anchors give a plane.
  constexpr std::array<double, terms> stiffness{0,    1e-9, 1e-9, 5e-3, 5e-3,
                                                5e-3, 0.3,  0.3,  0.3,  0.3};
  cv::Matx<double, terms, terms> normal;
  cv::Matx<double, terms, 2> sums;
  int count = 0;
  for (const Anchor& anchor : anchors) {
    const double u = anchor.place.x - place.x;
    const double v = anchor.place.y - place.y;
    if (u * u + v * v > reach * reach) continue;
    const double weight = std::exp(-(u * u + v * v) / (2 * spread * spread));
    const std::array<double, terms> row{1,     u,         v,         u * u,     u * v,
                                        v * v, u * u * u, u * u * v, u * v * v, v * v * v};
    for (int i = 0; i < terms; ++i) {
      const double weighted = weight * row[i];
      for (int j = 0; j < terms; ++j) normal.val[i * terms + j] += weighted * row[j];
      sums(i, 0) += weighted * anchor.pixel.x;
      sums(i, 1) += weighted * anchor.pixel.y;
    }
    ++count;
  }
  if (count < 3) return std::nullopt;
  for (int i = 0; i < terms; ++i) normal(i, i) += stiffness[i];
  const auto fit = normal.solve(sums, cv::DECOMP_CHOLESKY).t();
  const LocalWarp warp{
      {fit(0, 0), fit(1, 0)}, fit.get_minor<2, 2>(0, 1), fit.get_minor<2, 3>(0, 3)};
  constexpr double most_foreshortening = 8;
  if (!(warp.least_scale() > cv::norm(warp.slope) / most_foreshortening)) return std::nullopt;
  return warp;
}

}  // namespace stereoscope
