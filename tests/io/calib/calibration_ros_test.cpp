// ROS's conventions: a baseline in metres, and each eye's own region and binning.
#include <fmt/format.h>

#include "io/calib/load_calibration.hpp"
#include "io/calib/saved_rig.hpp"
#include "io/ros/camera_info.hpp"
#include "rig/geometry/rectified_rig.hpp"
#include "rig/geometry/unit.hpp"
#include "support/calibrating.hpp"

namespace stereoscope::test {
namespace {

using testing::IsEmpty;

ros::CameraInfo info_of(const Calibration& calibration, std::size_t eye) {
  return ros::to_camera_info(calibration.rig.get(), eye, calibration.report.cameras.at(eye).size,
                             {});
}

double recorded_baseline(const Calibration& calibration) {
  EXPECT_EQ(info_of(calibration, 0).p[3], 0);
  const ros::CameraInfo right = info_of(calibration, 1);
  return -right.p[3] / right.p[0];
}

class RosConventions : public Calibrating {};

TEST_F(RosConventions, UnitsAreNamesOrLengths) {
  EXPECT_EQ(parse_unit("m"), 1);
  EXPECT_EQ(parse_unit("Centimeters"), 0.01);
  EXPECT_EQ(parse_unit("108mm"), 0.108);
  EXPECT_EQ(parse_unit("2.5 cm"), 0.025);
  for (const char* text : {"", "108", "0mm", "-1m", "nanm", "mmm", "inch"})
    EXPECT_FALSE(parse_unit(text)) << text;
  EXPECT_EQ(unit_name(0.001), "mm");
  EXPECT_EQ(unit_name(0.108), "108mm");
}

TEST_F(RosConventions, TheBaselineIsRecordedInMetres) {
  const TestRig metres{.shift = {-0.12, 0, 0}};
  const TestRig millimetres{
      .size = {1280, 720},
      .matrices = {{{700, 0, 644, 0, 702, 356, 0, 0, 1}, {705, 0, 632, 0, 704, 366, 0, 0, 1}}},
      .shift = {-120, 0, 0}};
  const TestRig squares{.shift = {-4, 0, 0}};
  const Calibration told = load({squares.opencv()}, {.unit = 0.03});
  for (const Calibration& calibration :
       {load({metres.kalibr()}), load({metres.kitti()}), load({metres.ros(0), metres.ros(1)}),
        load({metres.euroc(0), metres.euroc(1)}), load({millimetres.zed()}),
        load({millimetres.opencv() + "unit: mm\n"}), told,
        load({"// The rig in the lab\n" + metres.ros_json(0), metres.ros_json(1)}),
        load({millimetres.ros(0), millimetres.ros(1)}, {.unit = 0.001}),
        load({read_file(save_as_new_file(*told.rig, path()))})}) {
    EXPECT_NEAR(recorded_baseline(calibration), 0.12, 1e-9) << calibration.report.format;
    EXPECT_THAT(calibration.report.warnings, IsEmpty());
    EXPECT_EQ(log_of([&] { ros::report_assumed_unit(calibration.rig.get()); }), "");
  }
}

TEST_F(RosConventions, AnUnknownOrContradictedUnitIsNamed) {
  const TestRig rig{.shift = {-120, 0, 0}};
  for (const Calibration& calibration : {load({rig.opencv()}), load({rig.ros(0), rig.ros(1)})}) {
    EXPECT_FALSE(calibration.report.unit);
    EXPECT_THAT(log_of([&] { ros::report_assumed_unit(calibration.rig.get()); }),
                AllOf(HasSubstr("warning"), HasSubstr("120 metres"), HasSubstr("--unit")));
  }
  EXPECT_THAT(load({TestRig{}.kalibr()}, {.unit = 0.01}).report.warnings,
              ElementsAre(HasSubstr("--unit cm")));
}

TEST_F(RosConventions, EachEyeHasItsOwnRegionAndBinning) {
  const TestRig rig;
  const Calibration whole = load({rig.ros(0), rig.ros(1)});
  std::array infos{info_of(whole, 0), info_of(whole, 1)};
  infos[0].region_corner = {100, 80};
  infos[1].region_corner = {60, 110};
  infos[1].binning = {2, 2};
  auto stored = std::make_shared<StoredCalibration>();
  for (ros::CameraInfo& info : infos) {
    info.region_height_width = {240, 320};
    stored->files.push_back(ros::to_calibration_file(info, stored->files.size()));
  }
  const std::vector<Size> frames{{320, 240}, {160, 120}};
  const Calibration calibration = load_calibration({}, frames, {.stored = stored});
  EXPECT_THAT(calibration.report.warnings, IsEmpty());

  // Both eyes show the left one's part of the full view.
  const std::vector<RemapTable> full = rig.opencv_tables();
  for (std::size_t eye = 0; eye < 2; ++eye) {
    const RemapTable& table = calibration.tables[eye];
    ASSERT_EQ(table.size, frames[0]);
    const auto on_sensor = [&](float position, std::size_t axis) {
      return (position + 0.5) * (eye == 0 ? 1 : 2) - 0.5 + infos.at(eye).region_corner.at(axis);
    };
    for (const auto& [column, row] : {std::pair{5, 9}, {300, 220}}) {
      const std::size_t there = full[eye].index(column + 100, row + 80);
      EXPECT_NEAR(on_sensor(table.x[table.index(column, row)], 0), full[eye].x[there], same_maps);
      EXPECT_NEAR(on_sensor(table.y[table.index(column, row)], 1), full[eye].y[there], same_maps);
    }
  }
  const std::string saved = read_file(save_as_new_file(*calibration.rig, path()));
  EXPECT_LT(distance(load({saved}, {}, frames).tables, calibration.tables), same_maps);
  EXPECT_THAT(error_of([&] {
                load_calibration({}, {frames[1], frames[1]}, {.stored = stored});
              }),
              HasSubstr("region of 320x240"));
}

}  // namespace
}  // namespace stereoscope::test
