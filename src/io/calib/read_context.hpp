#pragma once

#include <functional>
#include <optional>
#include <set>
#include <vector>

#include "io/calib/document.hpp"
#include "rig/geometry/calibration.hpp"
#include "rig/geometry/rig.hpp"

namespace stereoscope {

/// What a format's reader works with. Each accessor checks its entry, and reports the key as used.
struct ReadContext {
  const Documents& documents;
  const CalibrationOptions& options;
  std::optional<Size> frame;  ///< The left eye's size, if known.
  CalibrationReport& report;
  mutable bool had_a_choice = false;  ///< Whether `choose_cameras` ran.
  mutable std::set<std::string> used_files;

  const Entry& use(const Entry& entry) const;  // NOLINT(*-nodiscard): called for its effect too

  /// From 3x3, or from fx, fy, cx, cy.
  [[nodiscard]] cv::Matx33d matrix(const Entry& entry) const;
  [[nodiscard]] cv::Matx33d matrix(const Entry& focal_lengths, const Entry& centre) const;
  /// From a matrix or a Rodrigues vector.
  [[nodiscard]] cv::Matx33d rotation(const Entry& entry) const;
  [[nodiscard]] cv::Vec3d translation(const Entry& entry) const;
  /// A length above zero.
  [[nodiscard]] double baseline(const Entry& entry) const;
  /// From 4x4 or 3x4.
  [[nodiscard]] cv::Affine3d pose(const Entry& entry) const;
  /// From 3x4 or 3x3.
  [[nodiscard]] cv::Matx34d projection(const Entry& entry) const;
  [[nodiscard]] Size size(const Entry& width_and_height) const;
  [[nodiscard]] Size size(const Entry& width, const Entry& height) const;
  /// The model that an entry names, unless --lens-model overrules it.
  [[nodiscard]] LensModel model(const Entry& name) const;
  [[nodiscard]] std::vector<double> distortion(const Entry& entry, LensModel model) const;

  /// Which of the numbered cameras to use, left first: those of --cameras, the format's usual pair,
  /// or the first two.
  [[nodiscard]] std::vector<int> choose_cameras(const std::vector<int>& present,
                                                std::optional<std::array<int, 2>> usual = {}) const;

  /// The only document that `matches`; null if none does.
  [[nodiscard]] const Document* only_document(bool (*matches)(const Document&)) const;
};

bool is_rotation(const cv::Matx33d& matrix);
/// From x, y, z and w; nothing unless their length is 1.
std::optional<cv::Matx33d> matrix_of_quaternion(const std::vector<double>& q);

/// The numbers, up to 31, for which the document has the key `pattern`, as "cam{}/intrinsics".
std::vector<int> numbered_keys(const Document& document, std::string_view pattern);

struct PlacedCamera {
  RigCamera camera;
  cv::Affine3d to_body;  ///< From the camera's frame to one that all share.
};

/// From each of the numbered cameras, in metres.
StereoRig placed_rig(const std::vector<int>& numbers, const std::function<PlacedCamera(int)>& read);

// One reader a format, with a row in read_rig.cpp. Each gives nothing if the documents are not in
// its format.
std::optional<StereoRig> read_saved_rig(const ReadContext& context);
std::optional<StereoRig> read_kalibr(const ReadContext& context);
std::optional<StereoRig> read_euroc(const ReadContext& context);
std::optional<StereoRig> read_kitti(const ReadContext& context);
std::optional<StereoRig> read_zed(const ReadContext& context);
std::optional<StereoRig> read_orb_slam3(const ReadContext& context);
std::optional<StereoRig> read_older_orb_slam(const ReadContext& context);
std::optional<StereoRig> read_stella(const ReadContext& context);
std::optional<StereoRig> read_ov2slam(const ReadContext& context);
std::optional<StereoRig> read_basalt(const ReadContext& context);
std::optional<StereoRig> read_okvis(const ReadContext& context);
std::optional<StereoRig> read_vins_fusion(const ReadContext& context);
std::optional<StereoRig> read_depthai(const ReadContext& context);
std::optional<StereoRig> read_dsec(const ReadContext& context);
std::optional<StereoRig> read_mrcal(const ReadContext& context);
std::optional<StereoRig> read_bouguet(const ReadContext& context);
std::optional<StereoRig> read_middlebury(const ReadContext& context);
std::optional<StereoRig> read_kitti_odometry(const ReadContext& context);
/// OpenCV and ROS, in any syntax.
std::optional<StereoRig> read_named_matrices(const ReadContext& context);
/// Anything else that has a camera matrix.
std::optional<StereoRig> read_by_shape(const ReadContext& context);

/// Tries each reader, and throws if none finds a camera.
StereoRig read_rig(const ReadContext& context);

// The region and binning that a calibration itself gives, as ROS's CameraInfo does for each eye.

/// From `binning_x`, `binning_y` and `roi`, each after the prefix.
StatedWindow read_stated_window(const ReadContext& context, const Document& document,
                                const std::string& prefix = "");

/// The user's --binning and --crop, and for what they leave open, the camera's own.
SensorWindow window_for(const ReadContext& context, const RigCamera& camera, Size frame);

}  // namespace stereoscope
