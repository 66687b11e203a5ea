// A recording's calibration: one that changes on the way, and one that takes its place.
#include <nlohmann/json.hpp>
#include <opencv2/calib3d.hpp>
#include <opencv2/imgcodecs.hpp>
#include <thread>

#include <stereoscope/stereoscope.hpp>

#include "apps/cli/view_session.hpp"
#include "base/text.hpp"
#include "capture/source_recorder.hpp"
#include "io/calib/load_calibration.hpp"
#include "io/calib/saved_rig.hpp"
#include "io/recording/recording_writer.hpp"
#include "rig/geometry/rectified_rig.hpp"
#include "source/player.hpp"
#include "source/stored/file_reader.hpp"
#include "support/on_engine.hpp"
#include "support/recordings.hpp"
#include "support/rigs.hpp"
#include "support/working_folder.hpp"

namespace stereoscope::test {
namespace {

using Words = std::vector<std::string>;

class Recalibrated : public testing::Test, public Folder {
 protected:
  static constexpr Size size{160, 120};

  Recalibrated() { edited_.turn[2] += 0.05; }

  /// The right eye's pictures.
  std::vector<cv::Mat1b> exported(Words arguments) {
    const std::string folder = path(fmt::format("out{}", exports_++));
    arguments.insert(arguments.begin(), {"export", "--engine", "cpu", "-o", folder});
    const Outcome outcome = run_stereoscope(arguments);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    std::vector<cv::String> names;
    cv::glob(folder + "/right_*.png", names);
    std::vector<cv::Mat1b> pictures;
    for (const cv::String& name : names)
      pictures.emplace_back(cv::imread(name, cv::IMREAD_GRAYSCALE));
    return pictures;
  }

  /// Five pairs of one picture: unrectified, with a file, with that file edited and another alpha,
  /// corrected, and as the second again. Gives the calibrations.
  std::vector<std::optional<Calibration>> record() {
    const std::unique_ptr<PairReader> reader = open_files({frame_, frame_}, {});
    Player player(*reader, {});
    FramePool pool(reader->info().buffer_bytes, 1);
    FramePair pair = reader->read(0, pool.acquire());
    const Options options{.recording = {.file = take_}};
    SourceRecorder recording(options, false, player, nullptr);
    std::vector<std::optional<Calibration>> used;
    const auto add = [&](const std::optional<Calibration>& calibration) {
      pair.index = used.size();
      recording.on_pair(pair);
      used.push_back(calibration);
    };
    const auto add_with = [&](const TestRig& rig, double alpha) {
      const CalibrationOptions wanted{.calib = {write("rig.yml", rig.opencv())},
                                      .alpha = alpha,
                                      .window = {.binning = std::array{4.0, 4.0}}};
      const Calibration calibration = load_calibration(wanted, {size, size});
      recording.set_calibration(wanted, calibration, {},
                                {{"alpha", fmt::format("{}", alpha)}, {"binning", "4"}});
      recording.on_start(reader->info());
      add(calibration);
    };
    recording.on_start(reader->info());
    add({});
    add_with({}, 0);
    add_with(edited_, 1);
    cv::Matx33d turn;
    cv::Rodrigues(cv::Vec3d(0.02, 0, 0.01), turn);
    const auto corrected =
        std::make_shared<RectifiedRig>(used.back()->rig->turned({turn.t(), turn}));
    recording.set_correction(*corrected);
    add(Calibration{.tables = {corrected->table(0), corrected->table(1)}, .rig = corrected});
    add_with({}, 0);
    return used;
  }

  /// As `record` made them, from the frame and each calibration's own file.
  std::vector<cv::Mat1b> pictures_for(const std::vector<std::optional<Calibration>>& used) {
    const auto with = [&](const std::string& file, const std::string& alpha) {
      return exported({frame_, frame_, "--calib", file, "--alpha", alpha, "--binning", "4"}).at(0);
    };
    const cv::Mat1b first = with(write("first.yml", TestRig{}.opencv()), "0");
    return {cv::imread(frame_, cv::IMREAD_GRAYSCALE), first,
            with(write("edited.yml", edited_.opencv()), "1"),
            with(save_as_new_file(*used.at(3)->rig, path()).string(), "0"), first};
  }

  static void expect_alike(const std::vector<cv::Mat1b>& got,
                           const std::vector<cv::Mat1b>& wanted) {
    ASSERT_EQ(got.size(), wanted.size());
    for (std::size_t i = 0; i < got.size(); ++i)
      EXPECT_LE(cv::norm(got[i], wanted[i], cv::NORM_INF), 1) << "pair " << i;
  }

  static cv::Mat1b shown(ViewSession& session) {
    session.run({});
    const Image picture = session.viewer().screenshot();
    cv::Mat1b right(size.height, size.width);
    right.forEach([&](std::uint8_t& grey, const int* at) {
      grey = static_cast<std::uint8_t>(picture.at(size.width + at[1], at[0], 1));
    });
    return right;
  }

  static Options in_window(Words sources, std::size_t start = 0) {
    return {.sources = std::move(sources),
            .mode = {EngineKind::cpu},
            .view = {.overlay = false},
            .window = Size{2 * size.width, size.height},
            .frames = 1,
            .recording = {.start = start}};
  }

  std::string frame_ = write("frame.pgm", Samples::noise({size}).pgm());
  std::string take_ = path("take.mcap");
  TestRig edited_;
  int exports_ = 0;
};

TEST_F(Recalibrated, ExportACopyAndTheLibraryChangeAtThatPair) {
  const std::vector<cv::Mat1b> wanted = pictures_for(record());
  expect_alike(exported({take_}), wanted);
  expect_alike(exported({take_, "--start", "3"}), {wanted[3], wanted[4]});
  expect_alike(exported({take_, "--no-rectify"}), std::vector(5, wanted[0]));
  expect_alike(exported({take_, "--calib", path("first.yml"), "--binning", "4"}),
               std::vector(5, wanted[1]));

  result_of(run_stereoscope({"record", take_, "--json", "-o", path("copy.mcap")}));
  expect_alike(exported({path("copy.mcap")}), wanted);

  Pipeline library = Pipeline::open({take_}, {.options = {"--engine", "cpu"}});
  std::vector<cv::Mat1b> pictures;
  while (!library.finished()) {
    const std::optional<Pair> pair = library.next();
    if (!pair) continue;
    const cv::Mat rgba(size.height, size.width, CV_8UC4,
                       const_cast<std::uint8_t*>(pair->right.pixels), pair->right.stride);
    cv::extractChannel(rgba, pictures.emplace_back(), 1);
  }
  expect_alike(pictures, wanted);
}

TEST_F(Recalibrated, ExportReportsEachGeometryWithItsFirstPair) {
  const auto used = record();
  const nlohmann::json report =
      result_of(run_stereoscope({"export", take_, "--json", "-o", path("out")}));
  nlohmann::json geometry = report.at("geometry");
  for (std::size_t index = 0; index < used.size(); ++index) {
    for (const nlohmann::json& change : report.at("geometry_changes")) {
      if (change.at("index") == index) geometry = change.at("geometry");
    }
    ASSERT_EQ(geometry.at("rectified"), used[index].has_value()) << index;
    if (used[index]) {
      EXPECT_NEAR(geometry.at("P1")[0][0], used[index]->rig->projection(0)(0, 0), 1e-3) << index;
    }
  }
}

TEST_F(Recalibrated, SeekingEitherWayGivesThatPairsTables) {
  const auto used = record();
  const Input input({.sources = {take_}}, {.real_time = true});
  FrameSource& source = input.source();
  source.set_paused(true);
  FramePool pool(source.info().buffer_bytes, 4);
  std::optional<RunningSource> running(std::in_place, source, pool, [] {});
  for (const std::size_t index : {3, 2, 4, 0, 1, 3}) {
    source.seek(index);
    ASSERT_TRUE(eventually([&] {
      if (source.reshaped()) running.emplace(source, pool, [] {});
      return source.has_pair();
    }));
    EXPECT_EQ(source.take()->index, index);
    const std::optional<Calibration> calibration = input.calibration();
    ASSERT_EQ(calibration.has_value(), used[index].has_value()) << index;
    if (calibration) {
      EXPECT_LT(distance(calibration->tables, used[index]->tables), 1e-4) << index;
    }
  }
}

TEST_F(Recalibrated, TheWindowShowsAPairWithItsOwnCalibration) {
  SKIP_FOR(display_problem());
  const std::vector<cv::Mat1b> wanted = pictures_for(record());
  ViewSession corrected(in_window({take_}, 3));
  expect_alike({shown(corrected)}, {wanted[3]});
}

TEST_F(Recalibrated, AFileDroppedWithARecordingInheritsNothingOfIts) {
  SKIP_FOR(display_problem());
  result_of(run_stereoscope({"record", frame_, frame_, "--calib",
                             write("big.yml", TestRig{}.opencv()), "--binning", "2", "--crop",
                             "100,60", "--alpha", "1", "--unit", "mm", "--json", "-o", take_}));
  const std::string lens = "[130,0,80,0,130,60,0,0,1]\n";
  const std::string small = write(
      "small.yml", "M1: " + lens + "M2: " + lens +
                       "D1: [-0.2,0,0,0,0]\nD2: [-0.2,0,0,0,0]\nR: [0,0,0.1]\nT: [-0.1,0,0]\n");
  const std::vector<cv::Mat1b> wanted = exported({frame_, frame_, "--calib", small});
  ViewSession session(in_window({frame_, frame_}));
  session.open({take_, small});
  expect_alike({shown(session)}, wanted);
  session.open({take_});
  expect_alike({shown(session)}, wanted);
}

TEST_F(Recalibrated, SavedSettingsOverruleWhatWasRecorded) {
  SKIP_FOR(display_problem());
  const std::string rig = write("rig.yml", TestRig{}.opencv());
  result_of(
      run_stereoscope({"record", frame_, frame_, "--calib", rig, "--binning", "4", "--no-rectify",
                       "--gamma", "2", "--black", "30", "--json", "-o", take_}));
  const WorkingFolder here(path());
  Options options = in_window({take_});
  options.recording.topics = {eye_topic(0, "image_raw"), eye_topic(1, "image_raw")};
  ViewSession session(options);
  for (const Action action : {Action::rectify, Action::reset_colour, Action::save_settings})
    session.viewer().perform(action);
  EXPECT_THAT(read_file("stereoscope.toml"), HasSubstr("/stereo/right/image_raw"));
  expect_alike(exported({take_, "--config", "stereoscope.toml"}),
               exported({frame_, frame_, "--calib", rig, "--binning", "4"}));
}

TEST_F(Recalibrated, AnotherCalibrationInheritsNoMoveOfTheRegion) {
  {
    RecordingWriter writer(take_, IfExists::refuse, max_eyes, {});
    const EyeInfo eye{.format = {{640, 480}}, .origin = {40, 20}};
    const RecordingSetup setup{.eyes = {eye, eye}, .region_shift = {40, 20}};
    writer.add({{},
                std::make_shared<RecordingSetup>(setup),
                std::vector<std::uint8_t>(2 * eye.format.frame_bytes())},
               0);
    writer.finish(0);
  }
  const Input input(
      {.sources = {take_}, .calibration = {.calib = {write("rig.yml", TestRig{}.opencv())}}}, {});
  EXPECT_LT(distance(input.calibration()->tables, TestRig{}.opencv_tables()), 0.01);
}

TEST_F(Recalibrated, ADroppedFileAndTheCorrectionKeyReachTheRecordingAndTheFlightRecorder) {
  SKIP_FOR(display_problem());
  ASSERT_EQ(run_stereoscope({"export", "demo", "--frames", "1", "-o", path("level")}).status, 0);
  const Words eyes{path("level/left_000000.png"), path("level/right_000000.png")};
  // The eyes are level, and this says that one looks 0.3 degrees down.
  const std::string lens = "[650,0,480,0,650,300,0,0,1]\n";
  const std::string rig =
      write("rig.yml", "M1: " + lens + "M2: " + lens +
                           "D1: [0,0,0,0,0]\nD2: [0,0,0,0,0]\nR: [0.00524,0,0]\nT: [-0.1,0,0]\n");
  {
    const WorkingFolder here(path());
    ViewSession session({.sources = eyes,
                         .window = Size{320, 100},
                         .fps = 2,
                         .recording = {.file = take_, .keep_seconds = 0.001}});
    EXPECT_TRUE(eventually([&] { return std::filesystem::exists(take_); }));
    session.open({rig});
    session.viewer().perform(Action::correct);
    const std::stop_source stop;
    const std::jthread watcher([&] {
      EXPECT_TRUE(eventually([&] { return contains(read_file(take_), "\"turns\""); }));
      stop.request_stop();
    });
    session.run(stop.get_token());
  }
  EXPECT_EQ(open_recording(take_, {})->setup().calibration, nullptr);
  std::vector<cv::String> saved;
  cv::glob(path("last_*.mcap"), saved);
  ASSERT_EQ(saved.size(), 1);
  const auto error_of_rows = [](Words arguments) {
    arguments.insert(arguments.begin(), {"check", "--json"});
    return nlohmann::json::parse(run_stereoscope(arguments).out).at("vertical_error_px");
  };
  EXPECT_LT(error_of_rows({saved[0]}), 0.2);
  EXPECT_GT(error_of_rows({saved[0], "--calib", rig}), 3);
}

}  // namespace
}  // namespace stereoscope::test
