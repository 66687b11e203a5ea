#pragma once

#include <opencv2/core/types.hpp>
#include <optional>
#include <stereoscope/source_options.hpp>
#include <string_view>
#include <vector>

namespace stereoscope {

struct Lens {
  LensModel model = LensModel::pinhole;
  cv::Matx33d matrix = cv::Matx33d::eye();
  std::vector<double> distortion;  ///< In OpenCV's order; four unless the model is pinhole.
  double xi = 0;                   ///< Omnidirectional and double sphere.
  double alpha = 0;                ///< Double sphere and extended unified.
  double beta = 1;                 ///< Extended unified.

  /// The pixel that sees along `ray`; nothing where the model does not reach.
  [[nodiscard]] std::optional<cv::Point2d> project(const cv::Vec3d& ray) const;
  /// The unit ray that `pixel` sees along; nothing if the model has none.
  [[nodiscard]] std::optional<cv::Vec3d> unproject(cv::Point2d pixel) const;
  /// Pixels to a radian at the centre, across and down. Only some models have this in `matrix`.
  [[nodiscard]] cv::Vec2d focal_lengths() const;
};

/// The cone of rays for which a lens model holds. Beyond it a distortion polynomial turns back,
/// and would show the picture a second time, mirrored.
class LensReach {
 public:
  explicit LensReach(const Lens& lens);

  [[nodiscard]] bool covers(const cv::Vec3d& ray) const { return ray[2] > cosine_ * cv::norm(ray); }

 private:
  double cosine_;
};

constexpr std::string_view lens_model_remedy = "--lens-model pinhole or --lens-model equidistant";

/// The model that a file's name for its distortion stands for, such as "plumb_bob".
std::optional<LensModel> distortion_model_named(std::string_view name);

inline cv::Matx33d camera_matrix(double fx, double fy, double cx, double cy) {
  return {fx, 0, cx, 0, fy, cy, 0, 0, 1};
}

}  // namespace stereoscope
