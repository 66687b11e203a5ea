#pragma once

#include <opencv2/core/types.hpp>
#include <optional>
#include <vector>

namespace stereoscope {

/// A place on a board and its pixel. Neighbouring places are about 1 apart.
struct Anchor {
  cv::Point2d place;
  cv::Point2d pixel;
};

/// How the board round one place appears in the picture, whatever the lens.
struct LocalWarp {
  cv::Point2d pixel;
  cv::Matx22d slope;      ///< Pixels for a step across the board, and for one down it.
  cv::Matx23d curvature;  ///< Pixels for u * u, u * v and v * v.

  [[nodiscard]] cv::Vec2d bend(const cv::Vec2d& step) const {
    return curvature * cv::Vec3d(step[0] * step[0], step[0] * step[1], step[1] * step[1]);
  }
  /// The pixels that one step spans, in the direction in which they are fewest.
  [[nodiscard]] double least_scale() const;
};

/// From the anchors near `place`. Nothing if they are too few, in one line, or mirrored.
std::optional<LocalWarp> fit_local_warp(const std::vector<Anchor>& anchors, cv::Point2d place);

}  // namespace stereoscope
