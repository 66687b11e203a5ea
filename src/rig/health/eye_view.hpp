#pragma once

#include <array>
#include <opencv2/core/mat.hpp>
#include <optional>

#include "rig/health/rig_setup.hpp"

namespace stereoscope::health {

/// One eye's picture, upright and rectified.
struct Picture {
  cv::Mat1b grey;
  cv::Mat1b seen;  ///< Zero where the view lies outside the frame.
};
using Pictures = std::array<Picture, max_eyes>;

/// Relates an eye's view to its stored frames.
class EyeView {
 public:
  /// `table` samples the upright frame. The view is padded to `size`.
  EyeView(RemapTable table, const Orientation& orientation, Size stored, cv::Size size);

  [[nodiscard]] cv::Size size() const { return map_.size(); }
  [[nodiscard]] Picture render(const cv::Mat1b& stored) const;
  [[nodiscard]] cv::Point2f to_stored(cv::Point2f point) const;
  /// Searches from `guess`; nothing if the view does not hold that part of the frame.
  [[nodiscard]] std::optional<cv::Point2f> from_stored(cv::Point2f stored, cv::Point2f guess) const;

 private:
  cv::Mat2f map_;
  cv::Mat1b seen_;
};

/// How a pair's cameras stand, from the calibration's numbers.
struct Geometry {
  std::array<cv::Matx33d, max_eyes> lenses;  ///< Of the rectified views.
  cv::Vec3d baseline;                        ///< To the right camera.

  [[nodiscard]] bool vertical() const { return std::abs(baseline[1]) > std::abs(baseline[0]); }
  /// 0 for x, 1 for y.
  [[nodiscard]] int axis() const { return vertical() ? 1 : 0; }
  /// Left position less right, along the baseline, of a point that is infinitely far.
  [[nodiscard]] double far_disparity() const { return lenses[0](axis(), 2) - lenses[1](axis(), 2); }
};

/// Nothing for ready tables, or with no baseline across the view.
std::optional<Geometry> geometry_of(const std::optional<Calibration>& calibration);

/// Both eyes' views, which have one size.
struct StereoView {
  /// For a rig of two eyes.
  explicit StereoView(const RigSetup& setup);

  /// From a point of the right view to the same in that eye's own output.
  [[nodiscard]] cv::Point2f right_output(cv::Point2f point) const;

  std::vector<EyeView> eyes;
  std::array<cv::Size, max_eyes> output_sizes;
  bool right_scaled = false;  ///< To the left eye's size, from another resolution.
  bool rectified;
  std::optional<Geometry> geometry;
};

}  // namespace stereoscope::health
