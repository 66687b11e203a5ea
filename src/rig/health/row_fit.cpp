#include "rig/health/row_fit.hpp"

#include <fmt/format.h>

#include <numbers>
#include <opencv2/core.hpp>

#include "base/statistics.hpp"

namespace stereoscope::health {
namespace {

/// The row difference as a plane over the view, fitted so that strays count for little.
class Plane {
 public:
  Plane(const Matches& matches, cv::Size size, bool columns)
      : centre_((size.width - 1) / 2.0, (size.height - 1) / 2.0), columns_(columns) {
    terms_[0] = median_of(matches, [&](const Match& m) { return row_difference(m, columns); });
    constexpr int rounds = 15;
    for (int round = 0; round < rounds; ++round) improve(matches);
  }

  /// Its value at the centre, and its slopes in x and y.
  [[nodiscard]] const cv::Vec3d& terms() const { return terms_; }
  [[nodiscard]] double miss(const Match& match) const {
    return std::abs(row_difference(match, columns_) - terms_.dot(factors(match)));
  }
  [[nodiscard]] double typical_miss(const Matches& matches) const {
    return median_of(matches, [&](const Match& match) { return miss(match); });
  }

 private:
  [[nodiscard]] cv::Vec3d factors(const Match& match) const {
    return {1, match.left.x - centre_.x, match.left.y - centre_.y};
  }

  void improve(const Matches& matches) {
    const double scale = 3 * typical_miss(matches) + 0.02;
    // Keeps a slope at zero where the points lie along one line.
    cv::Matx33d normal = cv::Matx33d::diag({0, 100, 100});
    cv::Vec3d sums;
    for (const Match& match : matches) {
      const double weight = 1 / (1 + std::pow(miss(match) / scale, 2));
      normal += weight * factors(match) * factors(match).t();
      sums += weight * row_difference(match, columns_) * factors(match);
    }
    terms_ = normal.solve(sums, cv::DECOMP_CHOLESKY);
  }

  cv::Point2d centre_;
  bool columns_;
  cv::Vec3d terms_;
};

/// Depth scatters the shifts along the baseline alone, and makes them large.
bool looks_vertical(const Matches& matches, cv::Size size) {
  const auto scatter = [&](bool columns) {
    const Plane plane(matches, size, columns);
    return quantile(values_of(matches, [&](const Match& match) { return plane.miss(match); }),
                    0.75);
  };
  const auto shift = [&](bool columns) {
    return median_of(matches, [&](const Match& m) { return std::abs(row_difference(m, columns)); });
  };
  return scatter(false) > 4 * scatter(true) + 0.3 && shift(false) > 2 * shift(true);
}

}  // namespace

std::string to_string(const Alignment& alignment) {
  return fmt::format("{:.2f} px (offset {:+.2f} px, roll {:+.2f} deg, scale {:+.2f}%)",
                     alignment.error_px, alignment.offset_px, alignment.roll_deg,
                     alignment.scale_percent);
}

std::optional<RowFit> fit_rows(const Matches& matches, const StereoView& view) {
  if (matches.size() < least_matches) return std::nullopt;
  const cv::Size size = view.eyes[0].size();
  const bool columns = view.geometry ? view.geometry->vertical() : looks_vertical(matches, size);
  const Plane plane(matches, size, columns);
  const double rest = plane.typical_miss(matches);
  // No lens bends rows this far from a plane, but a repeating pattern's false matches do.
  const double side = std::max(size.width, size.height);
  if (rest > 0.01 * side) return std::nullopt;
  RowFit fit;
  std::ranges::copy_if(matches, std::back_inserter(fit.matches), [&](const Match& match) {
    return plane.miss(match) < 8 * rest + 0.003 * side;
  });
  if (fit.matches.size() < least_matches) return std::nullopt;
  const cv::Vec3d& terms = plane.terms();
  fit.alignment = {
      .error_px = median_of(fit.matches,
                            [&](const Match& m) { return std::abs(row_difference(m, columns)); }),
      .offset_px = terms[0],
      .roll_deg = std::atan(columns ? -terms[2] : terms[1]) * 180 / std::numbers::pi,
      .scale_percent = 100 * (columns ? terms[1] : terms[2]),
      .rest_px = plane.typical_miss(fit.matches),
      .points = fit.matches.size(),
      .columns = columns};
  // A few points that scatter as widely as their error measure only their own noise.
  const Alignment& found = fit.alignment;
  if (found.points < 3 * least_matches && found.rest_px > 0.3 && found.error_px < 3 * found.rest_px)
    return std::nullopt;
  return fit;
}

}  // namespace stereoscope::health
