#pragma once

#include <opencv2/core/affine.hpp>
#include <vector>

#include "rig/board/board_drawing.hpp"

namespace stereoscope {

/// Draws a board as any lens sees it. Each pixel is the exact mean of a patch of the board.
class BoardRenderer {
 public:
  static constexpr float black = 0.04F;
  static constexpr float white = 0.8F;

  explicit BoardRenderer(const Board& board);

  [[nodiscard]] const cv::Rect2d& sheet() const { return drawing_.sheet; }

  /// Paints over `light`, which is linear. `rays` has each pixel's direction, and `pose` takes the
  /// board's points into their frame. An edge is spread over `softness` pixels.
  void draw(const cv::Mat3f& rays, const cv::Affine3d& pose, double softness,
            cv::Mat1f& light) const;

 private:
  /// The patch is `middle` plus and minus `half`.
  [[nodiscard]] double black_share(cv::Point2d middle, cv::Point2d half) const;
  [[nodiscard]] double dot_share(cv::Point2d middle, cv::Point2d across, cv::Point2d down) const;

  Board board_;
  BoardDrawing drawing_;
  /// Where any box starts or ends, and the black area above and to the left of each crossing.
  std::vector<double> xs_;
  std::vector<double> ys_;
  cv::Mat1d black_areas_;
};

}  // namespace stereoscope
