#pragma once

#include <opencv2/core/affine.hpp>

#include "rig/calibrate/bundle.hpp"
#include "rig/calibrate/calibrate.hpp"

// A bundle's numbers as lenses, poses and pixels.
namespace stereoscope::fit {

cv::Affine3d to_affine(const Pose& pose);
Pose to_pose(const cv::Affine3d& affine);

void set_lens(Shared& shared, std::size_t eye, const Lens& lens);
void set_rig(Shared& shared, const cv::Affine3d& left_to_right);

/// The rig that the shared numbers describe.
struct FittedRig {
  FittedRig(FitModel model, const Shared& numbers);
  explicit FittedRig(const Bundle& bundle) : FittedRig(bundle.model, bundle.shared) {}

  /// From the board to this eye's camera.
  [[nodiscard]] cv::Affine3d pose_in(const View& view, std::size_t eye) const;
  /// Of the corners that this eye saw, in their order. Huge where the lens has no pixel.
  [[nodiscard]] std::vector<Residual> residuals(const View& view, std::size_t eye) const;
  /// From this eye's corners alone, roughly, for `View::pose`. Nothing if they fit no pose.
  [[nodiscard]] std::optional<Pose> guess_pose(const View& view, std::size_t eye) const;

  Shared shared;
  std::array<Lens, max_eyes> lenses;
  cv::Affine3d left_to_right;
};

bool sees(const View& view, std::size_t eye);
inline bool is_pair(const View& view) { return sees(view, 0) && sees(view, 1); }
View seen_by(View view, std::size_t eye);

double squared_error(const std::vector<Residual>& residuals);
/// The deviation of a coordinate, which a few wild corners do not change.
double typical_error(const std::vector<Residual>& residuals);

}  // namespace stereoscope::fit
