// The files of `stereoscope depth`, read with OpenCV and plyfile.
#include "support/depth_command.hpp"

#include <opencv2/calib3d.hpp>

#include "base/statistics.hpp"
#include "base/text.hpp"

namespace stereoscope::test {
namespace {

void expect_refusal(const Outcome& outcome, int status, const std::string& words) {
  EXPECT_EQ(outcome.status, status) << outcome.err;
  EXPECT_THAT(outcome.err, HasSubstr(words));
}

TEST_F(DepthCommand, WritesThreeFilesThatAgreeWithOpenCv) {
  SKIP_FOR(plyfile_problem());
  const Words source{"demo", "--frames", "1"};
  Words words = source;
  words.insert(words.end(), {"--write", "cloud,depth,disparity"});
  const nlohmann::json result = result_of(depth_of(words));
  EXPECT_EQ(result["pairs_written"], 1);
  EXPECT_EQ(result["stages"]["match"]["left"]["count"], 1);
  words = {"export", "-o", "pictures"};
  words.insert(words.end(), source.begin(), source.end());
  ASSERT_EQ(run_here(words).status, 0);

  const cv::Mat3b colours = cv::imread(path("pictures/left_000000.png"));
  const cv::Mat1f disparity = picture("disparity_000000.pfm");
  ASSERT_EQ(picture("depth_000000.png").type(), CV_16UC1);
  const cv::Mat1w millimetres = picture("depth_000000.png");
  cv::Mat3f expected;
  cv::reprojectImageTo3D(disparity, expected, matrix<4>("Q"));
  const std::vector<cv::Vec6f> points = cloud(0);
  std::size_t next = 0;
  for (int i = 0; i < static_cast<int>(disparity.total()); ++i) {
    if (std::isinf(disparity(i)) || disparity(i) <= 0) {
      ASSERT_EQ(millimetres(i), 0);
      continue;
    }
    const cv::Vec6f& point = points.at(next++);
    ASSERT_LT(cv::norm(cv::Vec3f(point.val) - expected(i)), 1e-4 * point[2]);
    ASSERT_EQ(cv::Vec3f(point[5], point[4], point[3]), cv::Vec3f(colours(i)));
    ASSERT_NEAR(millimetres(i), point[2] < 65.5355 ? 1000 * point[2] : 0, 0.51);
  }
  EXPECT_EQ(next, points.size());
  EXPECT_GT(next, disparity.total() / 2);
  // The floor lies 1.05 m below the cameras, and is at the bottom of the picture.
  const std::vector last(points.end() - 2000, points.end());
  EXPECT_NEAR(median_of(last, [](const cv::Vec6f& point) { return point[1]; }), 1.05, 0.05);
}

TEST_F(DepthCommand, WritesWhatTheGeometryAllowsAndNeverGuessesMetres) {
  write_walls({15});
  EXPECT_THAT(depth_of_walls({}).err, HasSubstr("taken as rectified"));
  EXPECT_THAT(written(), ElementsAre("disparity_000000.pfm", "geometry.json"));
  EXPECT_NEAR(picture("disparity_000000.pfm").at<float>(100, 160), 15, 0.25);
  EXPECT_THAT(depth_of_walls({"--calib", "rig.yml"}).err, HasSubstr("--unit"));
  EXPECT_THAT(written(), ElementsAre("disparity_000000.pfm", "geometry.json"));
  EXPECT_EQ(depth_of_walls({"--calib", "rig.yml", "--unit", "m"}).status, 0);
  EXPECT_THAT(written(), ElementsAre("depth_000000.png", "disparity_000000.pfm", "geometry.json"));
  EXPECT_NEAR(picture("depth_000000.png").at<std::uint16_t>(100, 160), 2000, 35);

  expect_refusal(depth_of_walls({"--write", "depth"}), 2, "--calib");
  expect_refusal(depth_of_walls({"--calib", "rig.yml", "--write", "cloud"}), 2, "--unit");
  EXPECT_FALSE(std::filesystem::exists(path("out")));
}

TEST_F(DepthCommand, FillsOnlyWhenAskedAndLeavesWhatAPngCannotHold) {
  write_walls({15});
  const Outcome far = depth_of_walls({"--calib", "rig.yml", "--unit", "40m"});
  EXPECT_THAT(far.err, HasSubstr("beyond 65.535 m"));
  EXPECT_EQ(picture("depth_000000.png").at<std::uint16_t>(100, 160), 0);
  EXPECT_FALSE(cv::checkRange(picture("disparity_000000.pfm")));
  EXPECT_EQ(result_of(depth_of_walls({"--fill", "--disparities", "20"}))["disparities"],
            nlohmann::json({{"least", 0}, {"most", 19}}));
  EXPECT_TRUE(cv::checkRange(picture("disparity_000000.pfm")));
}

TEST_F(DepthCommand, FollowsTheSceneTheSameWayEachTime) {
  const std::vector disparities{8, 9, 70, 10};
  write_walls(disparities);
  std::vector<std::string> files;
  for (int round = 0; round < 2; ++round) {
    EXPECT_EQ(result_of(depth_of_walls({}))["pairs_written"], 4);
    files.push_back(read_file(path("out/disparity_000003.pfm")));
  }
  EXPECT_TRUE(files[0] == files[1]);
  for (std::size_t pair = 0; pair < disparities.size(); ++pair) {
    EXPECT_NEAR(picture(fmt::format("disparity_{:06}.pfm", pair)).at<float>(100, 160),
                disparities[pair], 0.25);
  }
}

TEST_F(DepthCommand, RefusesPairsThatWouldGiveWrongDepth) {
  write_walls({15});
  expect_refusal(depth_of({"right0.png", "left0.png", "--calib", "rig.yml"}), 1, "exchanged");
  expect_refusal(depth_of({"right0.png", "left0.png", "--disparities", "64"}), 1, "exchanged");
  EXPECT_THAT(written(), ElementsAre());
  expect_refusal(depth_of({"right0.png", "left0.png"}), 0, "exchanged");
  EXPECT_NEAR(picture("disparity_000000.pfm").at<float>(100, 160), -15, 0.25);

  expect_refusal(depth_of({"left0.png"}), 2, "two eyes");
  cv::imwrite(path("narrow.png"), wall_pair(15)[1].colRange(0, 300));
  expect_refusal(depth_of({"left0.png", "narrow.png"}), 1, "one size");
  cv::Mat1b other;
  cv::flip(wall_pair(0)[0], other, -1);
  cv::imwrite(path("other.png"), other);
  expect_refusal(depth_of({"left0.png", "other.png"}), 1, "pixels matched");
  expect_refusal(depth_of({"left0.png", "other.png", "--fill"}), 1, "pixels matched");
  expect_refusal(depth_of_walls({"--disparities", "513"}), 2, "1 to 512");
  expect_refusal(depth_of_walls({"--write", "mesh"}), 2, "disparity, depth, cloud");
  expect_refusal(run_here({"depth", "demo"}), 2, "-o DIR");
  expect_refusal(run_here({"depth", "demo", "-o", "scene.ply"}), 2, "a folder");
}

TEST_F(DepthCommand, NamesABadPairAmongGoodOnes) {
  write_walls({0, 15, -25, 15});
  const Outcome exchanged = depth_of_walls({"--calib", "rig.yml", "--fill"});
  EXPECT_EQ(result_of(exchanged)["doubtful_pairs"], 1);
  EXPECT_THAT(exchanged.err, HasSubstr("in pair 2, and under half in 1 of the 4 pairs"));
  write_walls({15, 100, 15, 15});
  EXPECT_THAT(depth_of_walls({"--disparities", "64"}).err, HasSubstr("in pair 1,"));
  cv::imwrite(path("black.png"), cv::Mat1b(wall_size, 0));
  expect_refusal(depth_of({"black.png", "black.png"}), 1, "pixels matched");
}

TEST_F(DepthCommand, FillsFromTheFarSideWhicheverWayTheRigStands) {
  for (const int way : {1, -1}) {
    // A box at 40 px, before a wall at 10 px, hides 30 columns of it from the right eye.
    std::array pair = wall_pair(10 * way);
    const cv::Rect box(130, 40, 60, 120);
    const cv::Mat1b grain = wall_pair(0)[0](cv::Rect({0, 70}, box.size()));
    grain.copyTo(pair[0](box));
    grain.copyTo(pair[1](box - cv::Point(40 * way, 0)));
    cv::imwrite(path("left.png"), pair[0]);
    cv::imwrite(path("right.png"), pair[1]);
    write("rig.yml", wall_rig({0.1 * way, 0}));
    ASSERT_EQ(depth_of({"left.png", "right.png", "--calib", "rig.yml", "--fill"}).status, 0);
    const cv::Mat hidden =
        picture("disparity_000000.pfm")(cv::Rect(way > 0 ? 105 : 195, 50, 20, 100));
    EXPECT_GT(cv::countNonZero(cv::abs(hidden - 10 * way) < 2), 1600) << way;
  }
}

TEST_F(DepthCommand, MatchesADarkPairInAllItsBits) {
  std::array pair = wall_pair(15);
  for (const std::size_t eye : {0, 1}) {
    // Eight bits would leave it three levels.
    cv::Mat dark;
    pair.at(eye).convertTo(dark, CV_16U, 3, 900);
    cv::imwrite(path(fmt::format("dark{}.png", eye)), dark);
  }
  const Words dark{"dark0.png", "dark1.png", "--bits", "16"};
  EXPECT_GT(result_of(depth_of(dark))["matched_share"], 0.85);
  EXPECT_NEAR(picture("disparity_000000.pfm").at<float>(100, 160), 15, 0.25);
}

TEST_F(DepthCommand, FindsThatARealPairIsVertical) {
  SKIP_WITHOUT_DATA();
  for (const std::string name : {"im0.png", "im1.png"})
    cv::imwrite(path(name), cv::imread(data("middlebury/Pipes/" + name)).t());
  EXPECT_GT(result_of(depth_of({"im0.png", "im1.png"}))["matched_share"], 0.7);
}

TEST_F(DepthCommand, ReadyTablesWithoutGeometryGiveDisparityAlone) {
  write_walls({15});
  cv::Mat1f x(wall_size);
  cv::Mat1f y(wall_size);
  for (int i = 0; i < wall_size.area(); ++i) {
    const cv::Point pixel(i % wall_size.width, i / wall_size.width);
    x(pixel) = static_cast<float>(pixel.x);
    y(pixel) = static_cast<float>(pixel.y) - 20;
  }
  cv::FileStorage file(path("tables.yml"), cv::FileStorage::WRITE_BASE64);
  file << "left_map_x" << x << "left_map_y" << y << "right_map_x" << x << "right_map_y" << y;
  file.release();
  EXPECT_EQ(depth_of_walls({"--maps", "tables.yml", "--fill"}).status, 0);
  EXPECT_NEAR(picture("disparity_000000.pfm").at<float>(100, 160), 15, 0.25);
  EXPECT_TRUE(std::isinf(picture("disparity_000000.pfm").at<float>(5, 160))) << "a black border";
  expect_refusal(depth_of_walls({"--maps", "tables.yml", "--unit", "m", "--write", "depth"}), 2,
                 "focal length");
}

TEST_F(DepthCommand, KeepsEarlierFilesAndTheSourcesTimes) {
  write_walls({15, 15, 15});
  ASSERT_EQ(run_here({"record", "left*.png", "right*.png", "--calib", "rig.yml", "--unit", "m",
                      "--no-rectify", "-o", "take.mcap"})
                .status,
            0);
  const nlohmann::json result = result_of(depth_of({"take.mcap", "--start", "1"}));
  EXPECT_EQ(result["geometry"]["rectified"], true);
  const std::string times = read_file(path("out/times.csv"));
  EXPECT_THAT(split(times, "\n"),
              ElementsAre(testing::StartsWith("index,"), testing::StartsWith("1,"),
                          testing::StartsWith("2,")));
  expect_refusal(run_here({"depth", "take.mcap", "-o", "out"}), 1, "--overwrite");
  expect_refusal(run_here({"depth", "take.mcap", "-o", "out", "--overwrite", "--frames", "1"}), 0,
                 "4 files of an earlier run");
  expect_refusal(run_here({"depth", "out/depth_000001.png", "out/depth_000002.png", "-o", "out",
                           "--overwrite"}),
                 1, "is an input");

  ASSERT_EQ(run_here({"export", "take.mcap", "--rectify", "-o", "pairs"}).status, 0);
  const std::string exported = read_file(path("pairs/times.csv"));
  EXPECT_EQ(run_here({"depth", "pairs", "-o", "pairs", "--overwrite", "--frames", "1"}).status, 0);
  EXPECT_EQ(read_file(path("pairs/times.csv")), exported);
}

TEST_F(DepthCommand, AnInterruptedRunLeavesWholeFiles) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "under the sanitizers, one match outlasts the wait after Ctrl-C";
#endif
  write_walls({15});
  for (int pair = 1; pair < 2000; ++pair) {
    for (const char* eye : {"left", "right"})
      std::filesystem::create_hard_link(path(fmt::format("{}0.png", eye)),
                                        path(fmt::format("{}{}.png", eye, pair)));
  }
  Process process({program(), "depth", path("left*"), path("right*"), "-o", path("out")});
  ASSERT_TRUE(eventually([&] { return written().contains("disparity_000001.pfm"); }));
  process.signal(Signal::interrupt);
  expect_refusal(process.wait(), 1, "interrupted after");
  for (const std::string& name : written()) {
    if (is_one_of(name, "geometry.json times.csv")) continue;
    EXPECT_EQ(picture(name).size(), wall_size) << name;
  }
}

TEST_F(DepthCommand, AFolderOfThatNameIsStillASource) {
  write_walls({15});
  std::filesystem::create_directory(path("depth"));
  write("depth/left0.png", read_file(path("left0.png")));
  // Only the window takes this option.
  expect_refusal(run_here({"depth", "--vsync", "sometimes"}), 2, "--vsync cannot be");
  EXPECT_EQ(depth_of_walls({}).status, 0);
}

TEST_F(DepthCommand, MiddleburyGivesTheDepthThatItsCalibrationImplies) {
  SKIP_WITHOUT_DATA();
  for (const std::string scene : {"ArtL", "Teddy"}) {
    const std::string folder = data("middlebury/" + scene);
    ASSERT_EQ(depth_of({folder}).status, 0);
    const std::string text = read_file(folder + "/calib.txt");
    const auto stated = [&](const std::string& key) {
      return std::stod(text.substr(text.find(key) + key.size()));
    };
    // OpenCV divides by the scale in its header, which Middlebury does not mean.
    const cv::Mat1f truth(cv::imread(folder + "/disp0GT.pfm", cv::IMREAD_UNCHANGED) * 0.003922);
    const cv::Mat1w millimetres = picture("depth_000000.png");
    std::vector<double> errors;
    for (int i = 0; i < static_cast<int>(truth.total()); ++i) {
      const double implied = stated("baseline=") * stated("cam0=[") / (truth(i) + stated("doffs="));
      if (millimetres(i) > 0 && implied > 0)
        errors.push_back(std::abs(millimetres(i) / implied - 1));
    }
    EXPECT_GT(errors.size(), truth.total() / 2) << scene;
    EXPECT_LT(quantile(errors, 0.8), 0.01) << scene;
    EXPECT_THAT(
        depth_of({folder + "/im1.png", folder + "/im0.png", "--calib", folder + "/calib.txt"}).err,
        HasSubstr("exchanged"));
  }
}

TEST_F(DepthCommand, ARealRigWithItsEyesExchangedFails) {
  SKIP_WITHOUT_DATA();
  const std::string folder = data("stereo/euroc");
  expect_refusal(depth_of({folder + "/cam1", folder + "/cam0", "--calib", folder, "--frames", "1"}),
                 1, "exchanged");
}

}  // namespace
}  // namespace stereoscope::test
