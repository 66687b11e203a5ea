#pragma once

#include <opencv2/core.hpp>
#include <string>

#include "rig/geometry/calibration.hpp"

namespace stereoscope::test {

/// A stereo rig that can write itself in each file format, and ask OpenCV for its maps.
struct TestRig {
  cv::Size size{640, 480};
  std::array<cv::Matx33d, 2> matrices{
      {{520, 0, 322, 0, 521, 238, 0, 0, 1}, {525, 0, 316, 0, 524, 243, 0, 0, 1}}};
  std::array<std::vector<double>, 2> distortions{
      {{-0.28, 0.07, 0.001, -0.0005, 0}, {-0.27, 0.06, -0.0008, 0.0004, 0}}};
  cv::Vec3d turn{0.01, -0.02, 0.015};
  cv::Vec3d shift{-0.12, 0.002, 0.001};
  double alpha = 0;

  [[nodiscard]] cv::Matx33d rotation() const;
  /// R1, R2, P1 and P2, from cv::stereoRectify.
  [[nodiscard]] std::array<cv::Mat, 4> rectification() const;
  [[nodiscard]] std::vector<RemapTable> opencv_tables() const;

  /// Through cv::FileStorage; `extension` picks the syntax. The keys name M1, D1, M2, D2, R and T.
  [[nodiscard]] std::string opencv(const std::string& extension = ".yml",
                                   const std::array<std::string, 6>& keys = {"M1", "D1", "M2", "D2",
                                                                             "R", "T"}) const;
  [[nodiscard]] std::string ros(std::size_t eye) const;
  [[nodiscard]] std::string ros_json(std::size_t eye) const;
  [[nodiscard]] std::string ros_ini() const;
  /// `own` holds the model's parameters that come before fx, each followed by a comma.
  [[nodiscard]] std::string kalibr(const std::string& model = "pinhole",
                                   const std::string& distortion = "radtan",
                                   const std::string& own = "") const;
  [[nodiscard]] std::string euroc(std::size_t eye) const;
  [[nodiscard]] std::string kitti() const;
  /// For a size of 1280x720.
  [[nodiscard]] std::string zed() const;
};

RemapTable to_table(const cv::Mat& x, const cv::Mat& y);

/// The largest difference between two sets of maps, in pixels.
double distance(const std::vector<RemapTable>& a, const std::vector<RemapTable>& b);

}  // namespace stereoscope::test
