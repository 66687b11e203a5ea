#pragma once

#include <array>
#include <opencv2/core/types.hpp>
#include <optional>
#include <stereoscope/calibrate_options.hpp>
#include <stop_token>
#include <vector>

// The bundle adjustment's numbers, and its solver. Only bundle_solver.cpp includes Ceres.
namespace stereoscope::fit {

// What all views share, in one vector. A lens is fx, fy, cx, cy and its model's terms. The focal
// lengths are those at the centre: a double sphere's own would trade off against its xi.
inline constexpr int first_term = 4;
inline constexpr int lens_size = 12;
inline constexpr int rig_at = 2 * lens_size;    ///< The pose from the left camera to the right one.
inline constexpr int bend_at = rig_at + 6;      ///< The board's height, by x x, y y and x y.
inline constexpr int stretch_at = bend_at + 3;  ///< A printer's unequal scale, and its shear.
inline constexpr int shared_size = stretch_at + 2;
using Shared = cv::Vec<double, shared_size>;
using SharedMatrix = cv::Matx<double, shared_size, shared_size>;

/// A rotation vector, then a translation.
using Pose = cv::Vec6d;

struct Corner {
  cv::Point2d place;  ///< Metres from the middle of the board.
  std::array<std::optional<cv::Point2d>, 2> pixels;
};

struct View {
  std::size_t index = 0;
  Pose pose;  ///< From the board to the left camera, even if only the right one saw it.
  std::vector<Corner> corners;
  std::array<double, 2> noise{1, 1};  ///< Of a coordinate in each eye, in pixels.
  /// The deviation of a shift that all the right eye's corners share, in pixels: a hand-held board
  /// moves between two cameras' frames if they have no common trigger.
  double slip = 0;
};

struct Bundle {
  FitModel model = FitModel::equidistant;
  Shared shared;
  std::vector<View> views;
  /// Rows that, multiplied by `shared`, should be 0 with a deviation of 1.
  std::vector<Shared> priors;
  /// Between the two eyes' errors at one corner. A board's flaws are the same in both, so the
  /// difference of the errors says more than their sum.
  double correlation = 0;
};

/// The point of the real board. All five terms are the same for a board that is upside down, so a
/// finder need not know which way up it is.
template <typename Number>
std::array<Number, 3> shaped(const Number* shared, cv::Point2d place) {
  const Number* bend = shared + bend_at;
  const Number* stretch = shared + stretch_at;
  const double x = place.x;
  const double y = place.y;
  return {x + x * stretch[0] + y * stretch[1], y - y * stretch[0] + x * stretch[1],
          x * x * bend[0] + y * y * bend[1] + x * y * bend[2]};
}

/// Moves all the numbers to their best. Gives the sum of squares, or nothing if the model cannot
/// project the corners.
std::optional<double> adjust(Bundle& bundle, const std::stop_token& stop);

/// Moves only this view, which need not be one of the bundle's. False as for `adjust`.
bool adjust_pose(const Bundle& bundle, View& view);

/// How firmly the views hold an adjusted bundle.
struct Firmness {
  SharedMatrix covariance;  ///< If all errors are noise.
  /// The fit without each view: a Gauss-Newton step from the whole fit, on the other views alone.
  std::vector<Shared> without;
};
std::optional<Firmness> firmness_of(const Bundle& bundle);

}  // namespace stereoscope::fit
