#pragma once

#include "rig/calibrate/calibrate.hpp"
#include "support/boards.hpp"

// Rigs whose truth is known, and their views of a board.
namespace stereoscope::test {

using BoardPoses = std::vector<cv::Affine3d>;

/// About 60 degrees wide for four terms, and more for each later model, up to 190.
StereoRig true_rig(FitModel model, Size frame = {640, 480});

/// Among the models of Kalibr's format for those that are its own, and else of OpenCV's.
FitRequest request_for(const StereoRig& rig, const Board& board);

/// As a careful person holds the board: all over the frames, tilted, and seen by every eye.
BoardPoses varied_poses(const StereoRig& rig, const Board& board, int count, cv::RNG& random);

/// The true corners with noise. An eye that would see only a part of a plain board sees nothing.
std::vector<BoardView> simulated_views(const StereoRig& rig, const Board& board,
                                       const BoardPoses& poses, double noise, cv::RNG& random);

std::vector<BoardCamera> cameras_of(const StereoRig& rig);

/// The RMS row difference of the pairs' corners, after OpenCV's rectification, in pixels of the
/// frames. For a horizontal rig with pinhole or equidistant lenses, as OpenCV knows no others.
double opencv_row_error(const StereoRig& rig, const std::vector<BoardView>& views);

/// The RMS distance in the right frame between where the two rigs put the points that the left
/// frame shows on these boards. It is 0 only if rows and depths are both right.
double transfer_error(const StereoRig& fitted, const StereoRig& truth, const Board& board,
                      const BoardPoses& poses);

}  // namespace stereoscope::test
