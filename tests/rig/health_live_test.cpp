// The viewer's side of rig health: marks, the correction, its file and the worker.
#include <opencv2/calib3d.hpp>
#include <opencv2/imgproc.hpp>

#include "io/calib/load_calibration.hpp"
#include "io/calib/saved_rig.hpp"
#include "rig/geometry/rectified_rig.hpp"
#include "rig/health/live_health.hpp"
#include "support/grey_rig.hpp"
#include "support/rigs.hpp"

namespace stereoscope::test {
namespace {

using health::Measurement;
using health::RigMonitor;
using health::Update;

void expect_corrections(const std::string& name, const Eyes& eyes, const std::string& calibration) {
  const Rig sound(eyes, calibration);
  RigMonitor first(sound.setup);
  const double was = sound.error(first);
  for (const auto& [eye, degrees] : {std::pair{1, cv::Vec3d(0.3, 0, 0)}, {0, {0, 0, 0.3}}}) {
    const Rig bumped(with_camera_turned(eyes, calibration, eye, degrees), calibration);
    RigMonitor monitor(bumped.setup);
    const double before = bumped.error(monitor);
    monitor.correct();
    const double after = bumped.error(monitor);
    std::cout << fmt::format("{}, {}: {:.3f} px, turned {:.3f}, corrected {:.3f}\n", name,
                             degrees[0] > 0 ? "pitch" : "roll", was, before, after);
    EXPECT_GT(before, was + 0.25);
    EXPECT_LT(after, was + 0.1);
  }
}

Rig pitched_demo() {
  return {with_camera_turned(grey_demo(), demo_calibration(), 1, {0.3, 0, 0}), demo_calibration()};
}

TEST(HealthCorrection, UndoesATurnOfTheDemosCameras) {
  expect_corrections("demo", grey_demo(), demo_calibration());
}

TEST(HealthCorrection, UndoesATurnOfRealCameras) {
  SKIP_WITHOUT_DATA();
  for (const std::string name : {"office", "chair01", "garden01"}) {
    const RealRig rig = real_rig(name);
    expect_corrections(name, grey_pair(rig), read_file(rig.options.back()));
  }
}

TEST(HealthCorrection, TheSavedPoseIsTheTurnedCamerasOwn) {
  const Folder folder;
  const Rig rig = pitched_demo();
  RigMonitor monitor(rig.setup);
  EXPECT_GT(rig.error(monitor), 2);
  monitor.correct();
  const cv::FileStorage saved(monitor.save(folder.path()).string(), cv::FileStorage::READ);
  const cv::FileStorage given(demo_calibration(), cv::FileStorage::READ | cv::FileStorage::MEMORY);
  cv::Vec3d turn;
  cv::Rodrigues(cv::Mat(given["R"].mat() * saved["R"].mat().t()), turn);
  EXPECT_LT(cv::norm(turn * (180 / CV_PI) - cv::Vec3d(0.3, 0, 0)), 0.02);
  EXPECT_LT(cv::norm(saved["T"].mat(), given["T"].mat()), 0.001);
}

TEST(HealthCorrection, EveryLensModelIsSavedExactlyAndNothingIsOverwritten) {
  Folder folder;
  const TestRig rig;
  const std::string taken = folder.write("calibration_000.yml", "mine");
  const std::vector<Size> binned(2, {320, 240});
  for (const std::string& text :
       {rig.opencv(), rig.kitti(), rig.ros_ini(), rig.kalibr("pinhole", "equidistant"),
        rig.kalibr("omni", "radtan", "0.9, "), rig.kalibr("ds", "none", "-0.2, 0.6, "),
        rig.kalibr("eucm", "none", "0.6, 1.1, ")}) {
    CalibrationOptions options{.window = {.binning = {{2, 2}}}};
    const Calibration given = load_calibration(options, binned, {.built_in = text});
    const RectifiedRig turned = given.rig->turned({cv::Affine3d(cv::Vec3d(0.01, 0, 0)).rotation(),
                                                   cv::Affine3d(cv::Vec3d(0, 0, 0.01)).rotation()});
    options.calib = {save_as_new_file(turned, folder.path())};
    const Calibration read = load_calibration(options, binned);
    EXPECT_LT(distance(read.tables, {turned.table(0), turned.table(1)}), 1e-3) << text;
    EXPECT_GT(distance(read.tables, given.tables), 0.5);
    EXPECT_NEAR(read.report.baseline.value(), given.report.baseline.value(), 1e-6);
    EXPECT_THAT(read.report.warnings, testing::IsEmpty());
  }
  EXPECT_EQ(read_file(taken), "mine");
  const Calibration plain = load_calibration({}, {}, {.built_in = rig.opencv()});
  EXPECT_THAT(error_of([&] { save_as_new_file(*plain.rig, folder.path("absent")); }),
              HasSubstr("cannot write"));
}

TEST(HealthCorrection, SaysWhyItCannot) {
  const cv::Mat wall(600, 960, CV_8U, 128);
  Rig rig({wall, wall}, demo_calibration());
  RigMonitor monitor(rig.setup);
  EXPECT_EQ(monitor.measure(rig.kept, 0).marks.size(), 0);
  EXPECT_THAT(error_of([&] { monitor.correct(); }), HasSubstr("both eyes show a blank"));
  EXPECT_THAT(error_of([&] { monitor.undo(); }), HasSubstr("no correction to undo"));
  const auto refusal = [&] {
    return error_of([&] { health::LiveHealth(rig.setup, [] {}).correct(); });
  };
  rig.setup.calibration->rig.reset();
  EXPECT_THAT(refusal(), HasSubstr("remap tables"));
  rig.setup.calibration.reset();
  EXPECT_THAT(refusal(), HasSubstr("no calibration"));
  rig.setup.source.eyes.pop_back();
  EXPECT_THAT(refusal(), HasSubstr("one eye"));
}

TEST(HealthCorrection, ServesAVerticalRigWithEitherCameraAbove) {
  cv::Mat wall(60, 80, CV_8U);
  cv::randu(wall, 0, 255);
  cv::resize(wall, wall, {320, 240}, 0, 0, cv::INTER_CUBIC);
  for (const double side : {1, -1}) {
    const Rig rig({wall, moved(wall, {1, -10 * side})},
                  fmt::format("M1: [{0}]\nM2: [{0}]\nD1: [0, 0, 0, 0]\nD2: [0, 0, 0, 0]\n"
                              "R1: [0, 0, 0]\nR2: [0, 0, 0]\nP1: [{0}]\n"
                              "P2: [300, 0, 160, 0, 0, 300, 120, {1}, 0, 0, 1, 0]\n",
                              "300, 0, 160, 0, 300, 120, 0, 0, 1", -30 * side));
    RigMonitor monitor(rig.setup);
    EXPECT_NEAR(rig.error(monitor), 1, 0.05);
    monitor.correct();
    const Measurement measured = monitor.measure(rig.kept, 0);
    EXPECT_LT(measured.alignment.value().error_px, 0.15);
  }
}

TEST(HealthLive, MeasuresCorrectsSavesAndUndoesOnAPausedPair) {
  const Folder folder;
  Rig rig = pitched_demo();
  std::atomic<int> wakes = 0;
  health::LiveHealth live(
      rig.setup, [&] { ++wakes; }, folder.path());
  Update all;
  const auto await = [&](const std::function<bool()>& condition) {
    all = {};
    return eventually([&] {
      if (std::optional<Update> news = live.poll()) {
        if (!news->tables.empty()) all.tables = std::move(news->tables);
        if (news->rig) all.rig = news->rig;
        if (news->measurement) all.measurement = std::move(news->measurement);
        all.notices.insert(all.notices.end(), news->notices.begin(), news->notices.end());
      }
      return condition();
    });
  };
  const auto measured = [&] { return all.measurement.has_value(); };

  live.offer(rig.pair);
  live.release_frames();
  rig.pair = {};
  EXPECT_TRUE(rig.pool->try_acquire());
  rig.pool.reset();
  ASSERT_TRUE(await(measured));
  EXPECT_GT(all.measurement->alignment.value().error_px, 2);
  const health::MatchedPoint mark = all.measurement->marks.at(0);
  EXPECT_FLOAT_EQ(mark.difference_px, mark.at[1][1] - mark.at[0][1]);

  live.correct();
  live.save();
  ASSERT_TRUE(await(measured));
  EXPECT_LT(all.measurement->alignment.value().error_px, 0.2);
  EXPECT_TRUE(live.corrected());
  EXPECT_GT(wakes, 0);
  const std::vector<RemapTable> corrected = all.tables;
  EXPECT_EQ(distance(corrected, {all.rig->table(0), all.rig->table(1)}), 0);
  ASSERT_TRUE(all.notices.size() == 2 || await([&] { return !all.notices.empty(); }));
  EXPECT_THAT(all.notices.back().text, HasSubstr("calibration_000.yml"));
  EXPECT_LT(distance(corrected,
                     load_calibration({.calib = {folder.path("calibration_000.yml")}}, {}).tables),
            1e-3);

  live.undo();
  ASSERT_TRUE(await(measured));
  EXPECT_EQ(distance(all.tables, rig.setup.calibration->tables), 0);
  EXPECT_EQ(all.rig, rig.setup.calibration->rig);
  EXPECT_FALSE(live.corrected());
  live.save();
  ASSERT_TRUE(await([&] { return !all.notices.empty(); }));
  EXPECT_TRUE(all.notices[0].failed);
}

TEST(HealthLive, KeepsTakingNewPairs) {
  Rig rig(grey_demo(), "");
  health::LiveHealth live(rig.setup, [] {});
  std::vector<std::size_t> indices;
  ASSERT_TRUE(eventually([&] {
    ++rig.pair.index;
    live.offer(rig.pair);
    if (const std::optional<Update> news = live.poll())
      indices.push_back(news->measurement.value().pair_index);
    return indices.size() == 2;
  }));
  EXPECT_LT(indices[0], indices[1]);
}

}  // namespace
}  // namespace stereoscope::test
