#pragma once

#include <opencv2/core/affine.hpp>
#include <opencv2/core/persistence.hpp>
#include <vector>

#include "rig/board/board.hpp"

namespace stereoscope::demo {

/// The poses in which a careful person would hold this board before the rig, in the left camera's
/// frame. `rig` is the demo's calibration.
std::vector<cv::Affine3d> board_poses(const Board& board, const cv::FileStorage& rig);

/// A smooth move. `share` goes from 0 to 1.
cv::Affine3d pose_between(const cv::Affine3d& from, const cv::Affine3d& to, double share);

}  // namespace stereoscope::demo
