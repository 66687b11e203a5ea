// Calibrations that would give a wrong picture if they were applied as they stand.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <opencv2/calib3d.hpp>

#include "io/calib/load_calibration.hpp"
#include "io/calib/npz.hpp"
#include "rig/geometry/rectified_rig.hpp"
#include "rig/geometry/view_shape.hpp"
#include "support/calibrating.hpp"

namespace stereoscope::test {
namespace {

using testing::Contains;
using testing::IsEmpty;

std::string line(const std::string& key, cv::InputArray numbers) {
  const std::vector<double> flat = numbers.getMat().clone().reshape(1, 1);
  return fmt::format("{}: [{}]\n", key, fmt::join(flat, ", "));
}

std::string pose_of(const TestRig& rig) { return line("R", rig.rotation()) + line("T", rig.shift); }

/// A camera's ROS file with another R and P.
std::string ros_with(const TestRig& rig, std::size_t eye, cv::InputArray r, cv::InputArray p) {
  const std::string text = rig.ros(eye);
  return text.substr(0, text.find("rectification_matrix")) + line("rectification_matrix", r) +
         line("projection_matrix", p);
}

std::string calibrated_alone(const TestRig& rig, std::size_t eye) {
  return ros_with(rig, eye, cv::Matx33d::eye(), rig.matrices.at(eye) * cv::Matx34d::eye());
}

/// The pixel of the view that shows a point, which OpenCV projects into the frame.
cv::Point shown_at(const TestRig& rig, const Calibration& calibration, std::size_t eye,
                   const cv::Vec3d& point) {
  std::vector<cv::Point2d> pixels;
  cv::projectPoints(std::vector{point}, eye == 0 ? cv::Vec3d() : rig.turn,
                    eye == 0 ? cv::Vec3d() : rig.shift, rig.matrices.at(eye),
                    rig.distortions.at(eye), pixels);
  const RemapTable& table = calibration.tables.at(eye);
  cv::Mat miss;
  cv::magnitude(cv::Mat(table.x) - pixels[0].x, cv::Mat(table.y) - pixels[0].y, miss);
  double least = 0;
  cv::Point place;
  cv::minMaxLoc(miss.reshape(1, table.size.height), &least, nullptr, &place);
  EXPECT_LT(least, 2);
  return place;
}

void expect_upright_and_aligned(const TestRig& rig, const Calibration& calibration) {
  for (const cv::Vec3d& point : {cv::Vec3d(-0.4, -0.3, 2), cv::Vec3d(0.5, 0.3, 2)}) {
    const cv::Point left = shown_at(rig, calibration, 0, point);
    const cv::Point right = shown_at(rig, calibration, 1, point);
    EXPECT_NEAR(left.y, right.y, 1);
    EXPECT_GT(left.x, right.x);
    EXPECT_EQ(left.y > rig.size.height / 2, point[1] > 0);
  }
}

class Doubts : public Calibrating {};

TEST_F(Doubts, APoseBesideTwoSingleCamerasIsUsed) {
  const TestRig rig;
  for (const std::string& pose :
       {pose_of(rig), line("T", cv::Affine3d(rig.turn, rig.shift).matrix)}) {
    const Calibration calibration =
        load({calibrated_alone(rig, 0), calibrated_alone(rig, 1), pose});
    EXPECT_LT(distance(calibration.tables, rig.opencv_tables()), same_maps);
    EXPECT_THAT(calibration.report.warnings, IsEmpty());
    EXPECT_FALSE(calibration.report.unit);
  }
}

TEST_F(Doubts, APoseThatIsNotUsedIsNamed) {
  const TestRig rig;
  const auto warnings = [&](const std::string& third) {
    return load({rig.ros(0), rig.ros(1), third}).report.warnings;
  };
  EXPECT_THAT(warnings(pose_of(rig)), IsEmpty());
  EXPECT_THAT(warnings(pose_of({.turn = {0.03, -0.02, 0.015}})),
              ElementsAre(HasSubstr("disagree with the pose")));
  EXPECT_THAT(warnings(line("T", rig.shift)), ElementsAre(HasSubstr("T has no rotation")));
  EXPECT_THAT(warnings(line("mounting", rig.shift)), ElementsAre(HasSubstr("file 2 is not used")));
  EXPECT_THAT(load({rig.kalibr(), pose_of(rig)}).report.warnings,
              ElementsAre(HasSubstr("file 1 is not used")));
}

TEST_F(Doubts, UnequalProjectionsAreMadeEqual) {
  const TestRig rig;
  for (const auto& [row, column] : {std::pair{1, 1}, {1, 2}}) {
    cv::Matx34d projection = rig.rectification()[3];
    projection(row, column) += 7;
    const std::string right = ros_with(rig, 1, rig.rectification()[1], projection);
    for (const Calibration& calibration :
         {load({rig.ros(0), right}), load({rig.ros(0), right, pose_of(rig)})}) {
      EXPECT_LT(distance(calibration.tables, rig.opencv_tables()), same_maps);
      EXPECT_THAT(calibration.report.warnings, ElementsAre(HasSubstr("cannot rectify")));
      EXPECT_NEAR(calibration.report.baseline.value(), cv::norm(rig.shift), 1e-6);
    }
  }
}

TEST_F(Doubts, CentresMayDifferAlongTheBaseline) {
  for (const int along : {0, 1}) {
    TestRig rig;
    std::swap(rig.shift[0], rig.shift[along]);
    cv::Matx34d projection = rig.rectification()[3];
    projection(along, 2) += 7;
    EXPECT_THAT(
        load({rig.ros(0), ros_with(rig, 1, rig.rectification()[1], projection)}).report.warnings,
        IsEmpty());
  }
}

TEST_F(Doubts, WhatLiesBeyondALensModelsTurnIsBlack) {
  struct Case {
    std::string model;
    std::vector<double> distortion;
    double turn;  ///< The tangent of the angle at which the model's derivative is zero.
  };
  const cv::Matx33d wide(100, 0, 320, 0, 100, 240, 0, 0, 1);
  for (const auto& [model, distortion, turn] :
       {Case{"plumb_bob", {-1 / 12.0, 0, 0, 0, 0}, 2},
        Case{"rational_polynomial", {0, 0, 0, 0, 0, 0.25, 0, 0}, 2},
        Case{"rational_polynomial", {0, 0, 0, 0, 0, -0.25, 0, 0}, 2},
        Case{"equidistant", {-1 / 3.0, 0, 0, 0}, std::tan(1.0)}}) {
    const RemapTable table =
        load({"size: [640, 480]\nK: [150, 150, 320, 240]\ndistortion_model: " + model + '\n' +
              line("D", distortion) + line("R", cv::Matx33d::eye()) + line("P", wide)})
            .tables.at(0);
    for (int column = 320; column < 640; ++column) {
      const double beyond = column - 320 - 100 * turn;
      if (std::abs(beyond) < 1) continue;
      ASSERT_EQ(table.x[table.index(column, 240)] == -1, beyond > 0) << model << ' ' << column;
    }
  }
}

TEST_F(Doubts, APoleThatAZeroCancelsDoesNotEndThePicture) {
  const std::vector<double> distortion{-4, 0, 0, 0, 0, -4.001, 0, 0};
  const TestRig rig{.distortions = {distortion, distortion}};
  const Calibration calibration = load({rig.opencv()});
  EXPECT_GT(calibration.report.cameras[0].valid_share, 0.98);
  EXPECT_THAT(calibration.report.warnings, IsEmpty());
}

TEST_F(Doubts, AnUpsideDownViewIsUsedAndNamed) {
  const TestRig rig;
  const cv::Mat half(cv::Matx33d(-1, 0, 0, 0, -1, 0, 0, 0, 1));
  const std::array<cv::Mat, 4> usual = rig.rectification();
  const Calibration calibration = load(
      {ros_with(rig, 0, half * usual[0], usual[2]), ros_with(rig, 1, half * usual[1], usual[3])});
  EXPECT_THAT(calibration.report.warnings, Contains(HasSubstr("upside down")));
  const std::string tables = write("maps.npz", to_npz(calibration.tables, {640, 480}));
  EXPECT_THAT(load_calibration({.maps = {tables}}, {}).report.warnings,
              Contains(HasSubstr("upside down")));
}

TEST_F(Doubts, ACameraMountedOnItsHeadOrSideIsTurnedUpright) {
  for (const double roll : {CV_PI - 0.02, CV_PI / 2}) {
    TestRig rig{.turn = {0.01, -0.02, roll}};
    rig.shift = rig.rotation() * rig.shift;
    const Calibration calibration = load({rig.opencv()});
    expect_upright_and_aligned(rig, calibration);
    EXPECT_FALSE(calibration.report.vertical);
  }
}

TEST_F(Doubts, AGivenViewOfASmallPatchIsNamed) {
  const TestRig rig;
  const std::array<cv::Mat, 4> usual = rig.rectification();
  const cv::Mat zoom(cv::Matx33d(4, 0, -960, 0, 4, -720, 0, 0, 1));
  EXPECT_THAT(load({ros_with(rig, 0, usual[0], zoom * usual[2]),
                    ros_with(rig, 1, usual[1], zoom * usual[3])})
                  .report.warnings,
              Contains(has_pattern("shows only [5-8]% of its frame")));
}

TEST_F(Doubts, AComputedViewOfASmallPatchIsWidened) {
  const cv::Matx33d matrix(400, 0, 320, 0, 400, 240, 0, 0, 1);
  const std::vector<double> distortion{-0.2, 1, 0, 0, 3};
  const TestRig rig{.matrices = {matrix, matrix}, .distortions = {distortion, distortion}};
  ASSERT_LT(measure_view(rig.opencv_tables()[0], {640, 480}).seen_share, 0.3);
  const Calibration calibration = load({rig.opencv()});
  EXPECT_GT(measure_view(calibration.tables[0], {640, 480}).seen_share, 0.45);
  EXPECT_GT(calibration.report.cameras[0].valid_share, 0.99);
  expect_upright_and_aligned(rig, calibration);
}

TEST_F(Doubts, ZedFilesGiveTheirFullLensModel) {
  const TestRig plain{{1280, 720},
                      {{{700, 0, 644, 0, 702, 356, 0, 0, 1}, {705, 0, 632, 0, 704, 366, 0, 0, 1}}}};
  const auto with_disto = [&](const std::string& keys) {
    return load({plain.zed() + "[LEFT_DISTO]\n" + keys + "[RIGHT_DISTO]\n" + keys});
  };
  TestRig rational = plain;
  rational.distortions.fill({-1.5, 3, 0.0002, -0.0001, 0.07, -1.41, 2.85, 0.25});
  EXPECT_LT(
      distance(with_disto("k1=-1.5\nk2=3\nk3=0.07\nk4=-1.41\nk5=2.85\nk6=0.25\np1=2e-4\np2=-1e-4\n")
                   .tables,
               rational.opencv_tables()),
      same_maps);
  EXPECT_LT(distance(with_disto("k1=0\nk2=0\nk3=0\n").tables, plain.opencv_tables()), same_maps);

  TestRig fisheye = plain;
  fisheye.distortions.fill({-0.039, 0.03, -0.024, 0.017});
  const std::string conf = replaced(replaced(fisheye.zed(), "p1", "k3"), "p2", "k4");
  const Calibration calibration = load({conf});
  EXPECT_EQ(calibration.report.cameras[1].model, "equidistant");
  EXPECT_LT(distance(calibration.tables, load({fisheye.kalibr("pinhole", "equidistant")}).tables),
            same_maps);
}

}  // namespace
}  // namespace stereoscope::test
