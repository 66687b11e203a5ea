// P1, P2, Q and the valid region, against OpenCV and against points that the raw cameras see.
#include "rig/geometry/stereo_geometry.hpp"

#include <nlohmann/json.hpp>
#include <opencv2/calib3d.hpp>

#include "io/calib/npz.hpp"
#include "rig/geometry/rectified_rig.hpp"
#include "support/calibrating.hpp"
#include "support/table_lookup.hpp"

namespace stereoscope::test {
namespace {

using testing::IsEmpty;

/// The frame's pixel that sees a point, which is given in the left camera's frame.
using RawPixel = std::function<cv::Point2d(const cv::Vec3d&, std::size_t eye)>;

cv::Matx34d matrix_of(const std::optional<StereoGeometry::Projection>& p) {
  return cv::Matx34d(p.value().data());
}

RawPixel seen_by(const TestRig& rig, bool fisheye = false) {
  return [=](const cv::Vec3d& point, std::size_t eye) {
    const std::vector points{eye == 0 ? point : rig.rotation() * point + rig.shift};
    const cv::Vec3d none;
    std::vector<cv::Point2d> pixels;
    if (fisheye) {
      cv::fisheye::projectPoints(points, pixels, none, none, rig.matrices.at(eye),
                                 rig.distortions.at(eye));
    } else {
      cv::projectPoints(points, none, none, rig.matrices.at(eye), rig.distortions.at(eye), pixels);
    }
    return pixels[0];
  };
}

RawPixel in_windows(const RawPixel& whole, const std::array<SensorWindow, 2>& windows) {
  return [=](const cv::Vec3d& point, std::size_t eye) {
    const std::array binning = windows.at(eye).binning.value_or(std::array{1.0, 1.0});
    const std::array crop = windows.at(eye).crop.value_or(std::array{0, 0});
    const cv::Point2d pixel = whole(point, eye);
    return cv::Point2d((pixel.x - crop[0] + 0.5) / binning[0] - 0.5,
                       (pixel.y - crop[1] + 0.5) / binning[1] - 0.5);
  };
}

struct PointTrial {
  double baseline = 0.12;
  bool vertical = false;
  double share = 0.003;  ///< The error that a length may have.
  double pixels = 0.05;
};

/// Q must give the scene back, turned as a whole, and P1 and P2 must lead from there to the pixels.
void expect_points_back(const Calibration& calibration, const RawPixel& raw,
                        const PointTrial& trial = {}) {
  const StereoGeometry geometry = geometry_of(calibration);
  ASSERT_TRUE(geometry.rectified && geometry.q);
  cv::RNG random(5);
  cv::Vec3d last;
  cv::Vec3d last_found;
  for (int i = 0; i < 12; ++i) {
    const cv::Vec3d point = cv::Vec3d(random.uniform(-0.12, 0.12), random.uniform(-0.1, 0.1), 1) *
                            random.uniform(12.0, 25.0) * trial.baseline;
    const cv::Point2d left = rectified(calibration.tables.at(0), raw(point, 0));
    const cv::Point2d right = rectified(calibration.tables.at(1), raw(point, 1));
    const double disparity = trial.vertical ? left.y - right.y : left.x - right.x;
    std::vector<cv::Vec3d> points;
    cv::perspectiveTransform(std::vector{cv::Vec3d(left.x, left.y, disparity)}, points,
                             cv::Matx44d(geometry.q->data()));
    const cv::Vec3d found = points[0];
    EXPECT_GT(found[2], 0);
    EXPECT_NEAR(cv::norm(found) / cv::norm(point), 1, trial.share);
    EXPECT_NEAR(cv::norm(cv::normalize(found) - last_found), cv::norm(cv::normalize(point) - last),
                1e-4);
    last = cv::normalize(point);
    last_found = cv::normalize(found);
    for (const auto& [p, pixel] : {std::pair{geometry.p1, left}, {geometry.p2, right}}) {
      const cv::Vec3d ray = matrix_of(p) * cv::Vec4d(found[0], found[1], found[2], 1);
      EXPECT_LT(cv::norm(cv::Point2d(ray[0], ray[1]) / ray[2] - pixel), trial.pixels);
    }
  }
}

/// Whether OpenCV's remap of a white frame is white all over the rectangle.
bool is_white(const RemapTable& table, Size frame, const Rectangle& area) {
  cv::Mat picture;
  cv::remap(cv::Mat1b(frame.height, frame.width, 255), picture,
            cv::Mat(table.x).reshape(1, table.size.height),
            cv::Mat(table.y).reshape(1, table.size.height), cv::INTER_LINEAR);
  return cv::countNonZero(picture({area.x, area.y, area.size.width, area.size.height}) != 255) == 0;
}

/// A rig's file with these R1, R2, P1 and P2.
std::string with_rectification(const std::string& text, const std::array<cv::Mat, 4>& matrices) {
  cv::FileStorage file(".yml", cv::FileStorage::WRITE | cv::FileStorage::MEMORY);
  file << "R1" << matrices[0] << "R2" << matrices[1] << "P1" << matrices[2] << "P2" << matrices[3];
  const std::string added = file.releaseAndGetString();
  return text + added.substr(added.find("R1"));
}

class RectifiedGeometry : public Calibrating {};

TEST_F(RectifiedGeometry, IsOpenCvsAtEveryAlphaAndForAVerticalRig) {
  for (int round = 0; round < 6; ++round) {
    SCOPED_TRACE(round);
    TestRig rig{.alpha = round % 3 / 2.0};
    const bool vertical = round >= 3;
    if (vertical) std::swap(rig.shift[0], rig.shift[1]);
    cv::Matx34d p1;
    cv::Matx34d p2;
    cv::Matx44d q;
    std::array<cv::Mat, 2> turns;
    std::array<cv::Rect, 2> regions;
    cv::stereoRectify(rig.matrices[0], rig.distortions[0], rig.matrices[1], rig.distortions[1],
                      rig.size, rig.rotation(), rig.shift, turns[0], turns[1], p1, p2, q,
                      cv::CALIB_ZERO_DISPARITY, rig.alpha, {}, regions.data(), &regions[1]);
    const Calibration calibration = load({rig.opencv()}, {.alpha = rig.alpha});
    const StereoGeometry geometry = geometry_of(calibration);
    EXPECT_LT(cv::norm(matrix_of(geometry.p1) - p1), 1e-6);
    EXPECT_LT(cv::norm(matrix_of(geometry.p2) - p2), 1e-6);
    EXPECT_LT(cv::norm(cv::Matx44d(geometry.q.value().data()) - q), 1e-6);
    EXPECT_FALSE(geometry.metres_per_unit);
    for (std::size_t eye = 0; eye < 2; ++eye) {
      const Rectangle& valid = geometry.valid.at(eye);
      EXPECT_TRUE(is_white(calibration.tables[eye], {640, 480}, valid));
      const cv::Rect shared =
          cv::Rect(valid.x, valid.y, valid.size.width, valid.size.height) & regions.at(eye);
      EXPECT_GT(shared.area(), 0.97 * regions.at(eye).area());
    }
    expect_points_back(calibration, seen_by(rig), {.vertical = vertical});
  }
}

TEST_F(RectifiedGeometry, HoldsForBinnedAndCroppedFrames) {
  TestRig rig;
  for (const bool vertical : {false, true}) {
    if (vertical) std::swap(rig.shift[0], rig.shift[1]);
    for (const auto& [window, frame] : {std::pair<SensorWindow, Size>{{{{2, 2}}}, {320, 240}},
                                        {{{{2, 1}}}, {320, 480}},
                                        {{{}, {{90, 50}}}, {500, 400}},
                                        {{{{1, 2}}, {{90, 50}}}, {500, 200}}}) {
      SCOPED_TRACE(to_string(frame));
      expect_points_back(load({rig.opencv()}, {.window = window}, {frame, frame}),
                         in_windows(seen_by(rig), {window, window}), {.vertical = vertical});
    }
  }
}

TEST_F(RectifiedGeometry, HoldsWhereEachEyeHasItsOwnRegion) {
  const TestRig rig;
  const Calibration calibration =
      load({rig.ros(0) + "roi: {x_offset: 100, y_offset: 80, width: 440, height: 320}\n",
            rig.ros(1) + "binning_x: 2\nbinning_y: 2\nroi: {x_offset: 60, y_offset: 100, width: "
                         "440, height: 320}\n"},
           {}, {{440, 320}, {220, 160}});
  expect_points_back(calibration,
                     in_windows(seen_by(rig), {{{{}, {{100, 80}}}, {{{2, 2}}, {{60, 100}}}}}));
  const StereoGeometry geometry = geometry_of(calibration);
  EXPECT_EQ(geometry.metres_per_unit, 1);
  EXPECT_TRUE(is_white(calibration.tables[1], {220, 160}, geometry.valid[1]));
  EXPECT_GT(geometry.valid[1].size.area(), 300 * 250);
}

TEST_F(RectifiedGeometry, HoldsForFisheyesAndACameraUpsideDown) {
  TestRig rig{.distortions = {{{0.02, -0.01, 0.03, -0.012}, {0.01, -0.02, 0.025, -0.011}}}};
  expect_points_back(load({rig.kalibr("pinhole", "equidistant")}), seen_by(rig, true));
  std::swap(rig.shift[0], rig.shift[1]);
  expect_points_back(load({rig.kalibr("pinhole", "equidistant")}), seen_by(rig, true),
                     {.vertical = true});
  for (const double x : {-0.12, 0.12}) {
    const TestRig rolled{.turn = {0.01, 0, 3.1}, .shift = {x, 0.002, 0}};
    expect_points_back(load({rolled.opencv()}), seen_by(rolled));
  }
}

TEST_F(RectifiedGeometry, TakesAFilesOwnProjectionsInTheUnitOfItsPose) {
  const TestRig rig;
  std::array<cv::Mat, 4> given = rig.rectification();
  given[3].at<double>(0, 2) += 25;
  const Calibration unequal = load({with_rectification(rig.opencv(), given)}, {.unit = 0.5});
  EXPECT_LT(cv::norm(matrix_of(geometry_of(unequal).p2) - cv::Matx34d(given[3])), 1e-6);
  EXPECT_EQ(geometry_of(unequal).metres_per_unit, 0.5);
  expect_points_back(unequal, seen_by(rig));

  // In millimetres, and measured from a third camera.
  given[3].at<double>(0, 3) *= 1000;
  for (const int p : {2, 3}) given.at(p).at<double>(0, 3) += 4000;
  expect_points_back(load({with_rectification(rig.opencv(), given)}), seen_by(rig));
}

TEST_F(RectifiedGeometry, FollowsACorrection) {
  const TestRig rig;
  Calibration calibration = load({rig.opencv()});
  const cv::Matx33d knock = cv::Affine3d(cv::Vec3d(0.01, -0.004, 0.008)).rotation();
  const cv::Matx33d r2 = rig.rectification()[1];
  calibration.rig = std::make_shared<RectifiedRig>(
      calibration.rig->turned({cv::Matx33d::eye(), r2 * knock.t() * r2.t()}));
  calibration.tables[1] = calibration.rig->table(1);
  expect_points_back(calibration, seen_by({.turn = cv::Affine3d(knock * rig.rotation()).rvec(),
                                           .shift = knock * rig.shift}));
}

TEST_F(RectifiedGeometry, LeavesOutWhatCannotBeTrue) {
  const TestRig rig;
  const StereoGeometry mono = geometry_of(load({rig.ros(1)}, {}, {{640, 480}}));
  cv::Matx34d own = rig.rectification()[3];
  own(0, 3) = 0;
  EXPECT_LT(cv::norm(matrix_of(mono.p1) - own), 1e-6);
  EXPECT_FALSE(mono.p2 || mono.q || mono.metres_per_unit);
  EXPECT_EQ(mono.valid[1], Rectangle{});
  EXPECT_FALSE(geometry_of(load({rig.opencv()}, {}, {{640, 480}})).p2);

  const StereoGeometry no_baseline =
      geometry_of(load({rig.ros(0), replaced(rig.ros(0), "/left", "/right")}));
  EXPECT_TRUE(no_baseline.p1 && !no_baseline.p2 && !no_baseline.q);

  const TestRig in_file{.shift = {0.001, 0, -0.1}};
  const Calibration undistorted = load({in_file.opencv()});
  EXPECT_FALSE(geometry_of(undistorted).q);
  const cv::Vec3d ray = matrix_of(geometry_of(undistorted).p2) * cv::Vec4d(0.3, -0.2, 2, 1);
  EXPECT_LT(cv::norm(source_at(undistorted.tables[1], cv::Point2d(ray[0], ray[1]) / ray[2]) -
                     seen_by(in_file)({0.3, -0.2, 2}, 1)),
            0.02);

  const StereoGeometry raw = unrectified_geometry({{64, 48}, {32, 24}});
  EXPECT_EQ(raw, (StereoGeometry{.valid = {{{0, 0, {64, 48}}, {0, 0, {32, 24}}}}}));
}

TEST_F(RectifiedGeometry, TheValidRegionAvoidsEveryHoleInATable) {
  RemapTable table = identity_table({100, 60});
  EXPECT_EQ(valid_rectangle(table, {100, 60}), (Rectangle{0, 0, {100, 60}}));
  EXPECT_EQ(valid_rectangle(table, {90, 50}), (Rectangle{0, 0, {90, 50}}));
  table.x[table.index(10, 30)] = std::nanf("");
  table.y[table.index(50, 57)] = -0.25F;
  EXPECT_EQ(valid_rectangle(table, {100, 60}), (Rectangle{11, 0, {89, 57}}));
  std::ranges::fill(table.x, -1.0F);
  EXPECT_EQ(valid_rectangle(table, {100, 60}), Rectangle{});
}

TEST_F(RectifiedGeometry, TravelsWithReadyTables) {
  const TestRig rig{.alpha = 0.5};
  const Calibration given = load({rig.opencv()}, {.alpha = rig.alpha, .unit = 0.025});
  const std::string file = write("maps.npz", to_npz(given.tables, {640, 480}, geometry_of(given)));
  const Calibration ready = load_calibration({.maps = {file}}, {});
  EXPECT_THAT(ready.report.warnings, IsEmpty());
  EXPECT_EQ(geometry_of(ready), geometry_of(given));
  EXPECT_EQ(geometry_of(load_calibration({.maps = {file}, .unit = 1}, {})).metres_per_unit, 1);
  EXPECT_FALSE(geometry_of(load_calibration({.maps = {file}}, {{640, 480}})).p2);
  const SensorWindow window{{{2, 2}}, {{40, 20}}};
  expect_points_back(load_calibration({.maps = {file}, .window = window}, {{280, 220}, {280, 220}}),
                     in_windows(seen_by(rig), {window, window}), {.share = 0.01});

  const auto reread = [&](const StereoGeometry& stated) {
    return geometry_of(load_calibration(
        {.maps = {write("other.npz", to_npz(given.tables, {640, 480}, stated))}}, {}));
  };
  const StereoGeometry bare{.rectified = true, .valid = geometry_of(given).valid};
  EXPECT_EQ(reread({}), bare);
  StereoGeometry wrong = geometry_of(given);
  wrong.p2.value()[6] += 3;
  EXPECT_FALSE(reread(wrong).q) << "the rows do not line up";
  wrong.p2.value()[0] = std::nan("");
  EXPECT_EQ(reread(wrong), bare);
}

TEST_F(RectifiedGeometry, MapsAndInfoPrintItAndNumPyReadsIt) {
  const TestRig rig;
  const std::string file =
      write("rig/rig.yml", with_rectification(rig.opencv(), rig.rectification()));
  const std::string maps = path("rig/maps.npz");
  const nlohmann::json written =
      result_of(run_stereoscope({"maps", "--calib", file, "--unit", "mm", "--binning", "2",
                                 "--size", "320x240", "-o", maps, "--json"}))
          .at("geometry");
  EXPECT_NEAR(written.at("P2").at(0).at(3), rig.rectification()[3].at<double>(0, 3) / 2, 1e-6);
  EXPECT_NEAR(written.at("Q").at(3).at(2), 1 / cv::norm(rig.shift), 1e-6);
  EXPECT_EQ(written.at("metres_per_unit"), 0.001);
  EXPECT_NEAR(written.at("valid").at("right").at("width"), 320, 3);
  EXPECT_EQ(result_of(run_stereoscope({"info", "--maps", maps, "--json"})).at("geometry"), written);
  EXPECT_THAT(run_stereoscope({"info", "--maps", maps}).out,
              AllOf(HasSubstr("geometry:\n  focal length: "),
                    HasSubstr("right area with no black border: 3")));
  EXPECT_THAT(load_calibration({.calib = {path("rig")}}, {}).report.warnings, IsEmpty());

  SKIP_FOR(python_problem());
  const auto arrays = nlohmann::json::parse(
      run_python("import json, numpy, sys; a = numpy.load(sys.argv[1]); "
                 "print(json.dumps({k: a[k].tolist() for k in a if a[k].size < 17}))",
                 maps));
  for (const char* key : {"P1", "P2", "Q", "metres_per_unit"})
    EXPECT_EQ(arrays.at(key), written.at(key));
  EXPECT_EQ(arrays.at("valid").at(1).at(3), written.at("valid").at("right").at("height"));
}

TEST_F(RectifiedGeometry, HoldsForRealRigs) {
  SKIP_WITHOUT_DATA();
  for (const std::string set :
       {"euroc/original", "kalibr/tumvi_equidistant", "kalibr/picotest_double_sphere",
        "opencv_yaml/hasirk", "opencv_yaml/wafgo", "opencv_xml/zhanxiage", "zed/willdzeng",
        "kitti/fangchangma"}) {
    SCOPED_TRACE(set);
    CalibrationOptions options{.calib = {data("calib/" + set)}};
    const bool kitti = set.starts_with("kitti");
    if (kitti) options.cameras = {2, 3};
    const Calibration calibration = load_calibration(options, {});
    const StereoRig& rig = calibration.rig->rig;
    const RawPixel raw = [&](const cv::Vec3d& point, std::size_t eye) {
      return rig.cameras[eye]
          .lens.project(eye == 0 ? point : rig.left_to_right.value() * point)
          .value();
    };
    // KITTI's colour cameras are a few millimetres out of line.
    expect_points_back(calibration, raw,
                       {calibration.report.baseline.value(), false, 0.003, kitti ? 0.3 : 0.05});
    const Rectangle valid = geometry_of(calibration).valid[1];
    EXPECT_TRUE(is_white(calibration.tables[1], calibration.report.cameras[1].size, valid));
    EXPECT_GT(valid.size.area(), calibration.tables[1].size.area() / 2);
  }
}

}  // namespace
}  // namespace stereoscope::test
