#pragma once

#include <opencv2/core/affine.hpp>

#include "rig/board/board_renderer.hpp"
#include "rig/board/find_board.hpp"
#include "rig/geometry/lens.hpp"

// Pictures of boards whose true points are known.
namespace stereoscope::test {

/// Empty if this build can find and draw the board.
std::string finder_problem(const Board& board);

/// The board's middle lies along `direction`, at a distance of `widths` times the board's diagonal.
/// `turn` is a rotation vector from facing the camera squarely.
cv::Affine3d board_pose(const Board& board, const cv::Vec3d& direction, double widths,
                        const cv::Vec3d& turn = {});

struct Exposure {
  double blur = 0.7;     ///< A Gaussian's sigma, in pixels.
  double noise = 0.006;  ///< As a share of `white`.
  double white = 255;    ///< Above 255, the picture has 16 bits.
  double gamma = 1;
  double shading = 0;  ///< The light lost from the picture's left edge to its right, as a share.
};

class BoardCamera {
 public:
  BoardCamera(Lens lens, cv::Size size);

  [[nodiscard]] cv::Mat picture(const Board& board, const cv::Affine3d& pose,
                                const Exposure& exposure = {}) const;
  /// The points that are in the picture.
  [[nodiscard]] Sighting truth(const Board& board, const cv::Affine3d& pose) const;
  /// The RMS distance from the truth in pixels, under the best of the board's symmetries.
  [[nodiscard]] double error(const Board& board, const cv::Affine3d& pose,
                             const Sighting& seen) const;

 private:
  Lens lens_;
  cv::Mat3f rays_;
};

}  // namespace stereoscope::test
