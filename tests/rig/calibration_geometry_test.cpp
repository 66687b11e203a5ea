#include <opencv2/calib3d.hpp>

#include "support/calibrating.hpp"
#include "support/table_lookup.hpp"

namespace stereoscope::test {
namespace {

using Projection = std::function<cv::Point2d(const cv::Vec3d&, std::size_t eye)>;

void expect_equal_rows(const TestRig& rig, const Calibration& calibration,
                       const Projection& project) {
  cv::RNG random(3);
  for (int i = 0; i < 40; ++i) {
    const cv::Vec3d point(random.uniform(-0.5, 0.5), random.uniform(-0.4, 0.4),
                          random.uniform(1.5, 5.0));
    const cv::Point2d left = rectified(calibration.tables.at(0), project(point, 0));
    const cv::Point2d right =
        rectified(calibration.tables.at(1), project(rig.rotation() * point + rig.shift, 1));
    EXPECT_NEAR(left.y, right.y, 0.02);
    EXPECT_GT(left.x, right.x);
  }
}

cv::Point2d through(const cv::Matx33d& k, double x, double y) {
  return {k(0, 0) * x + k(0, 2), k(1, 1) * y + k(1, 2)};
}

class Geometry : public Calibrating {};

TEST_F(Geometry, RandomRigsOfEveryCoefficientCountMatchOpenCv) {
  cv::RNG random(19);
  for (int round = 0; round < 20; ++round) {
    TestRig rig;
    for (std::vector<double>& distortion : rig.distortions) {
      distortion.resize(std::array{4, 5, 8, 12, 14}.at(round % 5));
      for (double& coefficient : distortion) coefficient += random.uniform(-0.003, 0.003);
    }
    random.fill(rig.turn, cv::RNG::UNIFORM, -0.05, 0.05);
    rig.alpha = round % 3 / 2.0;
    const bool vertical = round % 4 == 3;
    if (vertical) std::swap(rig.shift[0], rig.shift[1]);
    const Calibration calibration =
        load({rig.opencv()}, {.alpha = rig.alpha, .lens_model = LensModel::pinhole});
    EXPECT_LT(distance(calibration.tables, rig.opencv_tables()), same_maps) << round;
    EXPECT_EQ(calibration.report.vertical, vertical);
  }
}

TEST_F(Geometry, AZeroFirstCoefficientOrNoDistortionStillWarps) {
  TestRig second_only{
      .distortions = {{{0, 0.1, 0, 0, 0}, {0, 0.1, 0, 0, 0}}}, .turn = {}, .shift = {-0.1, 0, 0}};
  TestRig turned_only{.distortions = {{{0, 0, 0, 0, 0}, {0, 0, 0, 0, 0}}},
                      .turn = {0, 0, 2 * CV_PI / 180},
                      .shift = {-0.1, 0, 0}};
  for (TestRig* rig : {&second_only, &turned_only}) {
    rig->matrices[1] = rig->matrices[0];
    const std::vector<RemapTable> tables = load({rig->ros(0), rig->ros(1)}).tables;
    EXPECT_LT(distance(tables, rig->opencv_tables()), same_maps);
    EXPECT_GT(distance(tables, {identity_table({640, 480}), identity_table({640, 480})}), 3);
  }
}

TEST_F(Geometry, EquidistantMapsMatchOpenCvsFisheye) {
  const TestRig rig{.distortions = {{{0.02, -0.01, 0.03, -0.012}, {0.01, -0.02, 0.025, -0.011}}}};
  std::vector<RemapTable> expected;
  for (std::size_t eye = 0; eye < 2; ++eye) {
    cv::Mat x;
    cv::Mat y;
    cv::fisheye::initUndistortRectifyMap(rig.matrices.at(eye), rig.distortions.at(eye),
                                         rig.rectification().at(eye),
                                         rig.rectification().at(2 + eye), rig.size, CV_32FC1, x, y);
    expected.push_back(to_table(x, y));
  }
  EXPECT_LT(distance(load({replaced(rig.ros(0), "plumb_bob", "equidistant"),
                           replaced(rig.ros(1), "plumb_bob", "equidistant")})
                         .tables,
                     expected),
            same_maps);
  EXPECT_LT(distance(load({rig.ros(0), rig.ros(1)}, {.lens_model = LensModel::equidistant}).tables,
                     expected),
            same_maps);
  EXPECT_THAT(refusal({rig.opencv()}), AllOf(HasSubstr("ambiguous"), HasSubstr("--lens-model")));

  expect_equal_rows(rig, load({rig.kalibr("pinhole", "equidistant")}),
                    [&](const cv::Vec3d& point, std::size_t eye) {
                      std::vector<cv::Point2d> pixels;
                      cv::fisheye::projectPoints(std::vector{point}, pixels, cv::Vec3d(),
                                                 cv::Vec3d(), rig.matrices.at(eye),
                                                 rig.distortions.at(eye));
                      return pixels[0];
                    });
}

TEST_F(Geometry, OmnidirectionalPointsLandOnEqualRows) {
  const TestRig rig;
  expect_equal_rows(rig, load({rig.kalibr("omni", "radtan", "0.9, ")}),
                    [&](const cv::Vec3d& point, std::size_t eye) {
                      std::vector<cv::Point2d> pixels;
                      const cv::Vec3d from_mirror = cv::normalize(point) + cv::Vec3d(0, 0, 0.9);
                      cv::projectPoints(std::vector{from_mirror}, cv::Vec3d(), cv::Vec3d(),
                                        rig.matrices.at(eye), rig.distortions.at(eye), pixels);
                      return pixels[0];
                    });
}

TEST_F(Geometry, DoubleSpherePointsLandOnEqualRows) {
  const TestRig rig;
  expect_equal_rows(rig, load({rig.kalibr("ds", "none", "-0.2, 0.58, ")}),
                    [&](const cv::Vec3d& point, std::size_t eye) {
                      const cv::Vec3d second = point + cv::Vec3d(0, 0, -0.2 * cv::norm(point));
                      const double depth = 0.58 * cv::norm(second) + 0.42 * second[2];
                      return through(rig.matrices.at(eye), point[0] / depth, point[1] / depth);
                    });
}

TEST_F(Geometry, SmallerFramesAskWhetherTheyAreBinnedOrCropped) {
  const TestRig rig{
      {1280, 960},
      {{{1040, 0, 644, 0, 1042, 476, 0, 0, 1}, {1050, 0, 632, 0, 1048, 486, 0, 0, 1}}}};
  const std::vector<Size> frames(2, {640, 480});
  EXPECT_THAT(refusal({rig.opencv()}, {}, frames),
              AllOf(HasSubstr("--binning 2"), HasSubstr("--crop")));

  const RemapTable full = rig.opencv_tables()[1];
  const RemapTable binned =
      load({rig.opencv()}, {.window = {.binning = {{2, 2}}}}, frames).tables[1];
  const RemapTable cropped =
      load({rig.opencv()}, {.window = {.crop = {{320, 240}}}}, frames).tables[1];
  const cv::Point2d half(0.5, 0.5);
  const cv::Point2d corner(320, 240);
  for (const cv::Point2d& at : {cv::Point2d(3, 5), cv::Point2d(333, 222), cv::Point2d(630, 470)}) {
    EXPECT_LT(cv::norm(2 * source_at(binned, at) + half - source_at(full, 2 * at + half)),
              same_maps);
    EXPECT_LT(cv::norm(source_at(cropped, at) + corner - source_at(full, at + corner)), same_maps);
  }
}

TEST_F(Geometry, ANegativeFocalLengthOrAnEmptyViewIsRefused) {
  const auto with_projection = [&](const std::string& projection) {
    const std::string left = TestRig{}.ros(0);
    return refusal(
        {left.substr(0, left.find("projection_matrix")) + "projection_matrix: " + projection,
         TestRig{}.ros(1)});
  };
  EXPECT_THAT(with_projection("[-500, 0, 320, 0, 0, -500, 240, 0, 0, 0, 1, 0]"),
              HasSubstr("focal length of -500"));
  EXPECT_THAT(with_projection("[500, 0, 90000, 0, 0, 500, 240, 0, 0, 0, 1, 0]"),
              HasSubstr("empty view"));
}

}  // namespace
}  // namespace stereoscope::test
