#include "io/calib/write_rig.hpp"

#include <opencv2/calib3d.hpp>

#include "rig/geometry/rectified_rig.hpp"
#include "support/board_rigs.hpp"
#include "support/calibrating.hpp"

namespace stereoscope::test {
namespace {

using WrittenRig = Calibrating;

constexpr Size small_frame{160, 120};
constexpr const char* ros_converter = "/usr/lib/camera_calibration_parsers/convert";

/// As a user's script would make them.
std::vector<RemapTable> tables_by_opencv(const std::string& text) {
  const cv::FileStorage file(text, cv::FileStorage::READ | cv::FileStorage::MEMORY);
  const cv::Size size(file["image_width"], file["image_height"]);
  const std::array m{file["M1"].mat(), file["M2"].mat()};
  const std::array d{file["D1"].mat(), file["D2"].mat()};
  const bool fisheye = file["lens_model"].string() == "equidistant";
  std::array<cv::Mat, 5> out;
  if (fisheye) {
    cv::fisheye::stereoRectify(m[0], d[0], m[1], d[1], size, file["R"].mat(), file["T"].mat(),
                               out[0], out[1], out[2], out[3], out[4], cv::CALIB_ZERO_DISPARITY);
  } else {
    cv::stereoRectify(m[0], d[0], m[1], d[1], size, file["R"].mat(), file["T"].mat(), out[0],
                      out[1], out[2], out[3], out[4], cv::CALIB_ZERO_DISPARITY, 0);
  }
  std::vector<RemapTable> tables;
  for (const std::size_t eye : {0, 1}) {
    cv::Mat x;
    cv::Mat y;
    if (fisheye) {
      cv::fisheye::initUndistortRectifyMap(m.at(eye), d.at(eye), out.at(eye), out.at(2 + eye), size,
                                           CV_32F, x, y);
    } else {
      cv::initUndistortRectifyMap(m.at(eye), d.at(eye), out.at(eye), out.at(2 + eye), size, CV_32F,
                                  x, y);
    }
    tables.push_back(to_table(x, y));
  }
  return tables;
}

/// OpenCV cannot rectify the widest lenses.
StereoRig moderate_rig(FitModel model) {
  StereoRig rig = true_rig(model, small_frame);
  if (model != FitModel::equidistant) return rig;
  for (RigCamera& camera : rig.cameras)
    camera.lens.matrix = camera.lens.matrix * camera_matrix(1.5, 1.5, 0, 0);
  return rig;
}

TEST_F(WrittenRig, EveryFormatGivesOpenCvsMapsInMetresWithNoOptionOrWarning) {
  for (const RigFormat format : all_values<RigFormat>()) {
    for (const FitModel model : models_of(format)) {
      SCOPED_TRACE(fmt::format("{} {}", name_of(format), name_of(model)));
      const StereoRig rig = moderate_rig(model);
      const Calibration loaded = load(rig_as_files(rig, format, {"A comment: with a colon."}));
      EXPECT_THAT(loaded.report.warnings, testing::IsEmpty());
      EXPECT_EQ(loaded.report.unit, 1);
      EXPECT_NEAR(loaded.report.baseline.value(), cv::norm(rig.left_to_right->translation()), 1e-9);
      if (model == FitModel::double_sphere) {
        const cv::Vec3d ray(1, 0.5, 0.2);
        EXPECT_EQ(loaded.rig->rig.cameras[1].lens.project(ray), rig.cameras[1].lens.project(ray));
      } else {
        EXPECT_LT(
            distance(loaded.tables, tables_by_opencv(rig_as_files(rig, RigFormat::opencv)[0])),
            same_maps);
      }
    }
  }
}

TEST_F(WrittenRig, RosOwnParserKeepsTheMaps) {
  SKIP_FOR(std::filesystem::exists(ros_converter) ? ""
                                                  : "there is no camera-calibration-parsers-tools");
  for (const FitModel model : models_of(RigFormat::ros)) {
    const std::vector<std::string> ours =
        rig_as_files(true_rig(model, small_frame), RigFormat::ros, {"Ours."});
    std::vector<std::string> theirs;
    for (const std::string& text : ours) {
      ASSERT_EQ(run({ros_converter, write("ours.yaml", text), path("theirs.yaml")}).status, 0);
      theirs.push_back(read_file(path("theirs.yaml")));
    }
    EXPECT_NE(ours, theirs);
    EXPECT_LT(distance(load(ours).tables, load(theirs).tables), same_maps) << name_of(model);
  }
}

TEST_F(WrittenRig, AFisheyeGetsAWideViewThatItFills) {
  for (const auto& [format, model] : {std::pair{RigFormat::opencv, FitModel::equidistant},
                                      {RigFormat::ros, FitModel::equidistant},
                                      {RigFormat::kalibr, FitModel::double_sphere}}) {
    const CalibrationReport report =
        load(rig_as_files(true_rig(model, small_frame), format)).report;
    EXPECT_THAT(report.warnings, testing::IsEmpty());
    EXPECT_GT(report.cameras[0].field_of_view_deg[0], 100) << name_of(format);
    EXPECT_GT(report.cameras[1].valid_share, 0.95) << name_of(format);
  }
}

TEST_F(WrittenRig, OneCameraAndEyesOfTwoSizesLoadToo) {
  StereoRig rig = true_rig(FitModel::pinhole4, small_frame);
  rig.cameras[1] = true_rig(FitModel::pinhole4, {200, 150}).cameras[1];
  const StereoRig alone{.cameras = {rig.cameras[0]}};
  for (const RigFormat format : all_values<RigFormat>()) {
    const Calibration pair = load(rig_as_files(rig, format));
    EXPECT_EQ(pair.report.cameras.at(1).size, (Size{200, 150})) << name_of(format);
    EXPECT_THAT(pair.report.warnings, testing::IsEmpty());
    const Calibration one = load(rig_as_files(alone, format), {}, {small_frame});
    EXPECT_EQ(one.rig->rig.cameras.at(0).lens.matrix, rig.cameras[0].lens.matrix);
    EXPECT_THAT(one.report.warnings, testing::IsEmpty());
  }
}

}  // namespace
}  // namespace stereoscope::test
