// Folders that hold both eyes, their times and a calibration.
#include <nlohmann/json.hpp>
#include <opencv2/imgcodecs.hpp>

#include "io/frames/time_lists.hpp"
#include "support/recordings.hpp"
#include "support/rigs.hpp"
#include "support/testing.hpp"

namespace stereoscope::test {
namespace {

class DataSets : public testing::Test, public Folder {
 protected:
  using Names = std::vector<std::string>;
  static constexpr Size small{32, 24};

  /// Frame n holds `numbered` pair n. An empty name leaves it out.
  void write_eye(const std::string& folder, std::size_t eye, const Names& names,
                 Size size = small) {
    for (std::size_t pair = 0; pair < names.size(); ++pair) {
      if (!names[pair].empty())
        write(folder + '/' + names[pair] + ".pgm", numbered({size}, pair, eye).pgm());
    }
  }

  void write_eyes(const std::string& left, const std::string& right, const Names& names,
                  Size size = small) {
    write_eye(left, 0, names, size);
    write_eye(right, 1, names, size);
  }

  nlohmann::json info(const std::string& folder, Names words = {}) {
    words.insert(words.begin(), {"info", "--json", path(folder)});
    const Outcome outcome = run_stereoscope(words);
    log_ = outcome.err;
    return result_of(outcome);
  }

  /// Gives the rows of times.csv.
  std::string export_from(const std::string& folder, const std::string& to, Names words = {}) {
    words.insert(words.begin(), {"export", path(folder), "--engine", "cpu", "-o", path(to)});
    const Outcome outcome = run_stereoscope(words);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    log_ = outcome.err;
    const std::string times = read_file(path(to + "/times.csv"));
    return times.substr(times.find('\n') + 1);
  }

  void expect_pair(const std::string& folder, std::size_t index, std::size_t pair,
                   Size size = small) {
    for (const std::size_t eye : {0, 1}) {
      const cv::Mat1b shown = cv::imread(
          path(fmt::format("{}/{}_{:06}.png", folder, eye_name(eye), index)), cv::IMREAD_GRAYSCALE);
      EXPECT_TRUE(std::vector<int>(shown.begin(), shown.end()) ==
                  numbered({size}, pair, eye).values)
          << folder << ' ' << index << ' ' << eye;
    }
  }

  TestRig rig_;
  std::string log_;
};

TEST_F(DataSets, EurocAndTumViOpenFromAnyLevel) {
  const Names stamps{"1403715273262142976", "1403715273312143104"};
  for (const std::string root : {"euroc/MH_01/mav0/", "tum/mav0/"}) {
    write_eyes(root + "cam0/data", root + "cam1/data", stamps, {640, 480});
    for (const char* camera : {"cam0", "cam1"}) {
      write(root + camera + "/data.csv",
            fmt::format("#timestamp [ns],filename\r\n{0},{0}.png\r\n{1},{1}.png\r\n", stamps[0],
                        stamps[1]));
    }
  }
  write("euroc/MH_01/mav0/cam0/sensor.yaml", rig_.euroc(0));
  write("euroc/MH_01/mav0/cam1/sensor.yaml", rig_.euroc(1));
  write("euroc/MH_01/mav0/body.yaml", "comment: a drone");
  write("tum/dso/camchain.yaml", rig_.kalibr());
  write_eyes("tum/dso/cam0/images", "tum/dso/cam1/images", stamps, {640, 480});
  for (const auto& [folder, kind] : {std::pair{"euroc", "EuRoC"},
                                     {"euroc/MH_01/", "EuRoC"},
                                     {"euroc/MH_01/mav0", "EuRoC"},
                                     {"tum", "TUM-VI"},
                                     {"tum/dso", "stereo"}}) {
    SCOPED_TRACE(folder);
    const nlohmann::json found = info(folder);
    EXPECT_EQ(found.at("source").at("data_set").at("kind"), kind);
    EXPECT_EQ(found.at("source").at("pairs"), 2);
    EXPECT_NEAR(found.at("calibration").at("baseline_m"), cv::norm(rig_.shift), 1e-6);
    EXPECT_THAT(log_, AllOf(HasSubstr("cam1"), HasSubstr(".yaml"), Not(HasSubstr("warning"))));
  }
  EXPECT_THAT(export_from("tum", "out", {"--no-rectify"}), HasSubstr("\n1,1403715273312143104,"));
  expect_pair("out", 1, 1, {640, 480});
}

TEST_F(DataSets, FramesThatAreNamedRectifiedAreNotWarpedAgain) {
  write_eyes("a/left_rect", "a/right_rect", {"0"}, {640, 480});
  write_eye("b", 0, {"rectified_left01"}, {640, 480});
  write_eye("b", 1, {"rectified_right01"}, {640, 480});
  for (const std::string folder : {"a", "b"}) {
    write(folder + "/rig.yml", rig_.opencv());
    export_from(folder, folder + "_out");
    EXPECT_THAT(log_, HasSubstr("rig.yml is not used"));
    expect_pair(folder + "_out", 0, 0, {640, 480});
  }
}

TEST_F(DataSets, AFoldersOwnFramesComeBeforeItsSubfolders) {
  write_eyes("take/left", "take/right", {"0"});
  write_eye("take", 0, {"preview"});
  EXPECT_EQ(info("take").at("source").at("pairs"), 1);
  write_eye("take", 0, {"a", "b", "c"});
  EXPECT_EQ(info("take").at("source").at("pairs"), 4);
}

TEST(TimeLists, HaveTheUnitThatTheirFirstLineStates) {
  for (const auto& [kind, text] :
       {std::pair{TimeList::lines, "# timecode format v2\n0.000\n33.333\n"},
        {TimeList::euroc, "#timestamp [us],filename\n0,a.png\n33333,b.png\n"}}) {
    EXPECT_EQ(parse_time_list(kind, text, {"a", "b"}, 0).at(1).time,
              std::chrono::microseconds(33'333));
  }
}

TEST_F(DataSets, KittiRawHasEachCamerasTimesAndTheDaysCalibration) {
  const std::string drive = "2011_09_26/drive_0001_extract/";
  write_eye(drive + "image_00/data", 0, {"0000000000", "", "0000000002"}, {640, 480});
  write_eye(drive + "image_01/data", 1, {"0000000000", "0000000001", "0000000002"}, {640, 480});
  for (const int camera : {0, 1}) {
    write(fmt::format("{}image_0{}/timestamps.txt", drive, camera),
          fmt::format("2011-09-26 13:02:25.96{0}389445\n2011-09-26 13:02:26.06{0}711032\n"
                      "2011-09-26 13:02:26.17{0}000001\n",
                      camera));
  }
  write("2011_09_26/calib_cam_to_cam.txt", rig_.kitti());
  EXPECT_EQ(export_from(drive, "out", {"--no-rectify"}),
            "0,1317042145960389445,0,1317042145960389445,0,1317042145961389445\n"
            "1,1317042146170000001,1,1317042146170000001,2,1317042146171000001\n");
  expect_pair("out", 1, 2, {640, 480});
  EXPECT_EQ(info("2011_09_26").at("calibration").at("format"), "KITTI");

  write_eyes("2011_09_26/drive_0002_extract/image_00", "2011_09_26/drive_0002_extract/image_01",
             {"0"});
  EXPECT_THAT(run_stereoscope({"info", path("2011_09_26")}).err,
              AllOf(HasSubstr("2 stereo sequences"), HasSubstr("drive_0001_extract")));
}

TEST_F(DataSets, KittiOdometryGivesTheChosenPairsBaselineAndNoWarp) {
  const Names names{"000000", "000001"};
  write_eyes("00/image_2", "00/image_3", names);
  write("00/times.txt", "0.000000e+00\n1.036400e-01\n");
  std::string projections;
  for (const auto& [camera, shift] : {std::pair{0, 0}, {1, -15}, {2, 3}, {3, -9}})
    projections += fmt::format("P{}: 30 0 16 {} 0 30 12 0 0 0 1 0\n", camera, shift);
  write("00/calib.txt", projections);
  EXPECT_EQ(export_from("00", "out"), "0,0,0,0,0,0\n1,103640000,1,103640000,1,103640000\n");
  expect_pair("out", 1, 1);
  EXPECT_EQ(info("00").at("calibration").at("baseline_m"), 0.4);

  write_eyes("00/image_0", "00/image_1", {"000000"});
  EXPECT_EQ(info("00").at("calibration").at("baseline_m"), 0.5);
  const nlohmann::json colour = info("00", {"--cameras", "2,3"});
  EXPECT_EQ(colour.at("calibration").at("baseline_m"), 0.4);
  EXPECT_EQ(colour.at("source").at("pairs"), 2);
}

TEST_F(DataSets, RealOnesGiveTheirPublishedBaselines) {
  SKIP_WITHOUT_DATA();
  const auto baseline = [](const std::string& folder) -> double {
    return result_of(run_stereoscope({"info", "--json", folder}))
        .at("calibration")
        .at("baseline_m");
  };
  EXPECT_NEAR(baseline(data("stereo/euroc")), 0.1101, 1e-4);
  EXPECT_NEAR(baseline(data("middlebury/ArtL")), 0.160, 1e-6);
  ASSERT_EQ(
      run_stereoscope({"export", data("middlebury/ArtL"), "--engine", "cpu", "-o", path("out")})
          .status,
      0);
  EXPECT_EQ(cv::norm(cv::imread(path("out/right_000000.png")),
                     cv::imread(data("middlebury/ArtL/im1.png"))),
            0);

  // A "sync" drive's frames are rectified, and the same file describes them.
  write("day/calib_cam_to_cam.txt",
        read_file(data("calib/kitti/fangchangma/calib_cam_to_cam.txt")));
  write_eyes("day/sync/image_00/data", "day/sync/image_01/data", {"0000000000"}, {1242, 375});
  EXPECT_NEAR(baseline(path("day/sync")), 0.5372, 2e-4);
  ASSERT_EQ(
      run_stereoscope({"export", path("day/sync"), "--engine", "cpu", "-o", path("kitti")}).status,
      0);
  expect_pair("kitti", 0, 0, {1242, 375});
}

TEST_F(DataSets, LeftAndRightTakeWhatLiesBesideThem) {
  write_eyes("take/Left", "take/Right", {"a1", "a2", "a3"}, {640, 480});
  write("take/calibration/rig.yml", rig_.opencv());
  write("take/notes.txt", "sunny");
  write("take/times.txt",
        "\xEF\xBB\xBF"
        "1700000000.000000001\r\n1700000000.1\r\n1700000000.25\r\n\r\n");
  EXPECT_NEAR(info("take").at("calibration").at("baseline"), cv::norm(rig_.shift), 1e-6);
  EXPECT_THAT(log_, Not(HasSubstr("warning")));
  EXPECT_THAT(export_from("take", "out", {"--no-rectify"}),
              AllOf(HasSubstr("0,1700000000000000001,"), HasSubstr("2,1700000000250000000,")));
  expect_pair("out", 2, 2, {640, 480});
  EXPECT_THAT(run_stereoscope(
                  {"export", path("take"), "-o", path("again"), "--stats", path("take/times.txt")})
                  .err,
              HasSubstr("is an input"));

  // What does not suit is reported, and keeps nothing shut.
  write("take/calibration/rig.yml", "speed: 3");
  write("take/times.txt", "0.1\n0.2\n");
  const nlohmann::json found = info("take");
  EXPECT_FALSE(found.contains("calibration"));
  EXPECT_TRUE(found.at("source").at("fps").is_null());
  EXPECT_THAT(log_, AllOf(HasSubstr("stay unrectified"), HasSubstr("2 lines for 3 frames")));
}

TEST_F(DataSets, OurExportOpensAgainWithItsTimes) {
  write_eye("in/left", 0, {"1700000000.05", "1700000000.10", "1700000000.15", "1700000000.20"});
  write_eye("in/right", 1, {"1700000000.051", "", "1700000000.151", "1700000000.201"});
  const std::string times = export_from("in", "first [1]");
  EXPECT_THAT(times, HasSubstr("\n1,1700000000150000000,2,1700000000150000000,1,17000000001510"));
  // Its pictures would be rectified twice.
  write("first [1]/rig.yml", rig_.opencv());
  EXPECT_EQ(export_from("first [1]", "second"), times);
  EXPECT_THAT(log_, Not(HasSubstr("warning")));
  expect_pair("second", 2, 3);
  EXPECT_THAT(run_stereoscope({"export", path("second"), "--overwrite", "-o", path("second")}).err,
              HasSubstr("is an input"));
}

TEST_F(DataSets, NamesInOneFolderTellTheEyes) {
  write_eye("bright", 0, {"left01", "left02", "left03"}, {640, 480});
  write_eye("bright", 1, {"right01", "", "right03"}, {640, 480});
  write("bright/left.yaml", rig_.ros(0));
  write("bright/right.yaml", rig_.ros(1));
  EXPECT_NEAR(info("bright").at("calibration").at("baseline"), cv::norm(rig_.shift), 1e-5);
  export_from("bright", "out", {"--no-rectify"});
  expect_pair("out", 1, 2, {640, 480});
  EXPECT_FALSE(info("bright", {"--split", "top-bottom", "--no-rectify"}).contains("calibration"));
}

TEST_F(DataSets, PlainFramesAreNone) {
  write_eye("frames", 0, {"im0", "im1", "im2"});
  write("frames/calib.txt", "notes");
  write_eyes("frames/old/left", "frames/old/right", {"0"});
  write("frames/cam0/sensor.yaml", rig_.euroc(0));
  write("frames/cam1/sensor.yaml", rig_.euroc(1));
  const nlohmann::json source = info("frames").at("source");
  EXPECT_EQ(source.at("pairs"), 3);
  EXPECT_FALSE(source.contains("right"));
}

TEST(TimeLists, ASpreadsheetsCopyGivesTheSameTimesOrIsRefused) {
  const auto parse = [](std::string_view text) {
    return parse_time_list(TimeList::euroc, text, {"b", "c"}, 0);
  };
  EXPECT_EQ(parse("\"time\";\"file\"\n\"5\";\"b.png\"\n\"9\";\"c.png\"").at(1).time, Duration(9));
  EXPECT_THAT(error_of([&] { parse("1.4E+18,b.png\n1.4E+18,c.png"); }), HasSubstr("no time for b"));
  EXPECT_THAT(error_of([&] { parse("9,b.png\n5,c.png"); }), HasSubstr("go back"));
}

}  // namespace
}  // namespace stereoscope::test
