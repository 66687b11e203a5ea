#pragma once

#include <opencv2/core/mat.hpp>
#include <optional>

#include "rig/board/local_warp.hpp"

// A corner or a dot looks the same after a half turn about its centre. Blur, gamma and overexposure
// keep that symmetry, so the centre is found by making each sample equal to the opposite one. The
// turn is made on the board, not in the picture, so perspective and the lens cause no bias.
// After Schöps, Larsson, Pollefeys and Sattler (2020).
namespace stereoscope {

/// The part of the board round a point that is symmetric, in the units of `Anchor::place`.
struct PointWindow {
  bool dot = false;
  double reach = 0.5;  ///< From the point: along each edge, or a dot's window's radius.
  double width = 0.5;  ///< To each side of an edge.
  double white = 1;    ///< How far the white beside an edge goes, before a marker starts.
};

struct RefinedPoint {
  cv::Point2d pixel;
  /// Correlation with a dark dot, or a corner that is dark to its top left; negative if inverted.
  double likeness = 0;
  double asymmetry = 0;  ///< 0 if the samples equal their opposites, and 1 if they are unrelated.
  double blur = 0;
  double contrast = 0;  ///< In the picture's levels.
};

/// Starts at `warp.pixel`, and finds the point if it is within about twice `smoothing`, in pixels.
std::optional<RefinedPoint> refine_point(const cv::Mat& grey, const LocalWarp& warp,
                                         const PointWindow& window, double smoothing);

}  // namespace stereoscope
