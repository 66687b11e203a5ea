#include "rig/geometry/distances.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <opencv2/core.hpp>

namespace stereoscope {
namespace {

struct PointOnRay {
  cv::Vec3d position;
  cv::Vec3d error;  ///< How far one standard deviation of its disparity moves it.
  double pixel;     ///< The width of a pixel there.
};

std::optional<PointOnRay> locate(const QMatrix& q, const MatchedPixel& pixel) {
  const cv::Vec4d seen =
      cv::Matx44d(q.data()) * cv::Vec4d(pixel.at.x, pixel.at.y, pixel.disparity, 1);
  if (!(std::isfinite(seen[3]) && seen[3] > 0)) return std::nullopt;
  const cv::Vec3d position = cv::Vec3d(seen.val) / seen[3];
  return PointOnRay{position, position * (pixel.uncertainty * q[14] / seen[3]), 1 / seen[3]};
}

}  // namespace

std::optional<std::array<double, 3>> position_of(const QMatrix& q, const MatchedPixel& pixel) {
  const std::optional<PointOnRay> point = locate(q, pixel);
  return point ? std::optional(std::to_array(point->position.val)) : std::nullopt;
}

std::optional<Length> distance_to(const QMatrix& q, const MatchedPixel& pixel) {
  const std::optional<PointOnRay> point = locate(q, pixel);
  if (!point) return std::nullopt;
  return Length{cv::norm(point->position), cv::norm(point->error)};
}

std::optional<Length> length_between(const QMatrix& q, const MatchedPixel& from,
                                     const MatchedPixel& to) {
  const std::optional<PointOnRay> first = locate(q, from);
  const std::optional<PointOnRay> second = locate(q, to);
  if (!first || !second) return std::nullopt;
  const cv::Vec3d line = second->position - first->position;
  const double length = cv::norm(line);
  if (length == 0 || from.uncertainty == 0 || to.uncertainty == 0) return Length{length};
  const double along = std::hypot(line.dot(first->error), line.dot(second->error)) / length;
  // An error across the line lengthens it too, which counts where the line is short.
  const double across =
      std::hypot(cv::norm(line.cross(first->error)), cv::norm(line.cross(second->error))) / length;
  // A click misses its point by about half a pixel.
  const double aim =
      0.5 * std::hypot(first->pixel, second->pixel) * std::hypot(line[0], line[1]) / length;
  return Length{length, std::hypot(along, aim, std::hypot(length, across) - length)};
}

std::string to_string(Length length, std::optional<double> metres_per_unit) {
  const bool small = metres_per_unit && length.value * *metres_per_unit < 1;
  const double scale = metres_per_unit.value_or(1) * (small ? 1000 : 1);
  const std::string_view unit = !metres_per_unit ? "units" : small ? "mm" : "m";
  const double value = scale * length.value;
  const double uncertainty = scale * length.uncertainty;
  // Two digits of the uncertainty, or else three of the value.
  const double finest = std::max(uncertainty > 0 ? uncertainty / 10 : value / 100, 1e-4);
  const int decimals = std::max(0, -static_cast<int>(std::floor(std::log10(finest))));
  if (uncertainty == 0) return fmt::format("{:.{}f} {}", value, decimals, unit);
  return fmt::format("{:.{}f} ± {:.{}f} {}", value, decimals, uncertainty, decimals, unit);
}

}  // namespace stereoscope
