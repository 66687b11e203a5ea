#include <fstream>
#include <nlohmann/json.hpp>
#include <opencv2/calib3d.hpp>
#include <thread>

#include "capture/source_recorder.hpp"
#include "io/calib/load_calibration.hpp"
#include "io/calib/npz.hpp"
#include "io/recording/recording_writer.hpp"
#include "io/ros/camera_info.hpp"
#include "source/live/live_source.hpp"
#include "support/on_engine.hpp"
#include "support/recordings.hpp"
#include "support/rigs.hpp"
#include "support/scripted_camera.hpp"

namespace stereoscope::test {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using nlohmann::json;
using Words = std::vector<std::string>;

Words operator+(Words a, const Words& b) {
  a.insert(a.end(), b.begin(), b.end());
  return a;
}

class Record : public testing::Test, public Folder {
 protected:
  /// Two pairs of noise.
  Words sources(const RawFormat& format) {
    for (unsigned frame = 0; frame < 4; ++frame)
      write(fmt::format("in/{}/{}.pgm", eye_name(frame % 2), frame / 2),
            Samples::noise(format, frame + 1).pgm());
    return {path("in/left"), path("in/right")};
  }

  /// Every picture that `export` writes.
  std::map<std::string, std::string> exported(const Words& arguments) {
    fs::remove_all(path("out"));
    const Outcome outcome =
        run_stereoscope(Words{"export", "--engine", "cpu", "-o", path("out")} + arguments);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    std::map<std::string, std::string> files;
    for (const auto& entry : fs::directory_iterator(path("out")))
      files[entry.path().filename().string()] = read_file(entry.path());
    files.erase("times.csv");
    EXPECT_FALSE(files.empty());
    return files;
  }

  json record(const Words& arguments) {
    return result_of(
        run_stereoscope(Words{"record", "--json", "--overwrite", "-o", file_} + arguments));
  }

  /// The inputs are gone by the time of the replay.
  void expect_an_exact_replay(const Words& arguments) {
    const auto live = exported(arguments);
    EXPECT_EQ(2 * record(arguments).at("pairs_written").get<std::size_t>(), live.size());
    fs::remove_all(path("in"));
    EXPECT_TRUE(exported({file_}) == live);
  }

  static void expect_refusal(const Words& arguments, int status, const std::string& words) {
    const Outcome outcome = run_stereoscope(arguments);
    EXPECT_EQ(outcome.status, status);
    EXPECT_THAT(outcome.err, HasSubstr(words));
  }

  std::string file_ = path(on_linux() ? "a \"take\".mcap" : "a 'take'.mcap");
  TestRig rig_;
};

TEST_F(Record, EveryStorageKeepsEverySample) {
  for (RawFormat format : every_storage()) {
    format.padded_stride = format.row_bytes() + 6;
    for (const mcap::Compression compression : all_values<mcap::Compression>()) {
      const std::vector<Played> pairs = play_all(write_recording(file_, format, 3, compression));
      EXPECT_EQ(numbers_of(pairs), first_numbers(3)) << to_string(format);
      EXPECT_EQ(pairs.at(0).eyes[1].format.bits, format.bits);
    }
  }
}

TEST_F(Record, TheDemoReplaysExactly) {
  expect_an_exact_replay({"demo", "--frames", "2", "--compression", "zstd"});
}

TEST_F(Record, ATurnedAndBinnedRigReplaysExactly) {
  expect_an_exact_replay(
      sources({{240, 320}, Pattern::mono, 12}) +
      Words{"--calib", write(on_linux() ? "in/rig \xFF.yml" : "in/rig é.yml", rig_.opencv()),
            "--alpha", "0.7", "--bayer", "gbrg,bggr", "--rotate", "90,270", "--flip",
            "none,horizontal", "--binning", "2", "--demosaic", "bilinear"});
}

TEST_F(Record, ASplitPackedAndCroppedFrameReplaysExactly) {
  const RawFormat whole{{404, 100}, Pattern::rggb, 12, Packing::mipi};
  write("in/rig/right.yaml", rig_.ros(1));
  write("in/rig/left.yaml", rig_.ros(0));
  expect_an_exact_replay({write("in/both.raw", Samples::noise(whole).bytes()), "--size", "404x100",
                          "--pixel-format", "pRCC", "--split", "side-by-side", "--calib",
                          path("in/rig"), "--crop", "200,180", "--lens-model", "pinhole"});
}

TEST_F(Record, ReadyTablesReplayExactly) {
  expect_an_exact_replay(
      sources({{640, 480}}) +
      Words{"--maps", write("in/maps.npz", to_npz(rig_.opencv_tables(), {640, 480}))});
}

TEST_F(Record, OptionsAtReplayWin) {
  const Words live =
      sources({{320, 240}}) + Words{"--calib", write("rig.yml", rig_.opencv()), "--binning", "2"};
  const Words first{"--bayer", "rggb", "--no-rectify", "--alpha", "1", "--flip", "vertical"};
  const Words second{"--bayer", "grbg", "--alpha", "0.2", "--flip", "none"};
  record(live + first);
  EXPECT_TRUE(exported({file_}) == exported(live + first));
  EXPECT_TRUE(exported(Words{file_, "--rectify"} + second) == exported(live + second));
}

TEST_F(Record, AChangeOfShapeReplaysAndAFileCannotSetOtherOptions) {
  {
    RecordingWriter writer(file_, IfExists::refuse, max_eyes, {});
    for (const int width : {16, 16, 32, 8}) {
      const RawFormat format{{width, 8}};
      const RecordingSetup setup{.eyes = {{format}, {format}},
                                 .options = {{"stats", path("planted")}}};
      writer.add({{},
                  std::make_shared<RecordingSetup>(setup),
                  std::vector<std::uint8_t>(2 * format.frame_bytes())},
                 0);
    }
    writer.finish(0);
  }
  const auto files = exported({file_});
  constexpr std::size_t png_width_byte = 19;
  EXPECT_EQ(files.size(), 8);
  EXPECT_EQ(files.at("right_000002.png").at(png_width_byte), 32);
  EXPECT_EQ(files.at("right_000003.png").at(png_width_byte), 8);
  EXPECT_FALSE(fs::exists(path("planted")));
}

TEST_F(Record, CameraSettingsDropsAndAMovedRegionAreKept) {
  std::array<CameraScript, max_eyes> scripts{{{'L'}, {'R'}}};
  LiveSource source({ScriptedCamera::opener(scripts[0]), ScriptedCamera::opener(scripts[1])},
                    {{.exposure_us = 2500}});
  const CalibrationOptions moved{.calib = {write("rig.yml", rig_.opencv())},
                                 .window = {.crop = std::array{300, 200}}};
  const Options options{.recording = {.file = file_}};
  {
    SourceRecorder recording(options, false, source, nullptr);
    recording.set_calibration(moved, load_calibration(moved, {{64, 48}, {64, 48}}), {300, 200});
    recording.recorder().set_option("demosaic", "bilinear");
    FramePool pool(source.info().buffer_bytes, source.info().buffers);
    const RunningSource running(source, pool, [] {});
    scripts[1].fault = CameraScript::Fault::too_short;
    ASSERT_TRUE(eventually([&] { return source.counters().drops["short"] > 0; }));
    scripts[1].fault = CameraScript::Fault::none;
    const std::uint64_t before = source.counters().delivered;
    ASSERT_TRUE(eventually([&] { return source.counters().delivered > before + 1; }));
  }
  const json kept = result_of(run_stereoscope({"info", file_, "--json"})).at("recording");
  EXPECT_EQ(kept.at("cameras").at("right").at("exposure_us"), 2500);
  EXPECT_EQ(kept.at("drops").at("short"), source.counters().drops["short"]);
  EXPECT_EQ(kept.at("options").at("demosaic"), "bilinear");
  const Played first = play_all(file_).at(0);
  EXPECT_TRUE(exported({file_, "--frames", "1"}) ==
              exported({write("l.pgm", first.eyes[0].pgm()), write("r.pgm", first.eyes[1].pgm()),
                        "--calib", path("rig.yml"), "--crop", "300,200"}));
}

TEST_F(Record, AFilesOwnLevelsAreKept) {
  const RecordingSetup setup{
      .eyes = {{.format = {.white_level = 200}, .levels = FileLevels{12, 200, {1.9, 1.1 / 3}}}}};
  const EyeInfo eye = parse_note(to_json({}, setup)).second.eyes.at(0);
  EXPECT_EQ(eye.format.white_level, 200);
  EXPECT_EQ(eye.levels.value().black, 12);
  EXPECT_THAT(eye.levels.value().red_blue_gains, ElementsAre(1.9, 1.1 / 3));
}

TEST_F(Record, StartPicksAPairAndACopyKeepsItsTimes) {
  const std::string source = write_recording(path("in.mcap"), {{8, 4}}, 10);
  record({source, "--start", "7"});
  const std::vector<Played> copy = play_all(file_);
  EXPECT_THAT(numbers_of(copy), ElementsAre(7, 8, 9));
  EXPECT_EQ(copy.at(0).note.time, play_all(source).at(7).note.time);
  expect_refusal({"export", source, "--start", "10", "-o", path("out")}, 1, "the last is 9");
}

TEST_F(Record, FilesAreTimedByTheirRate) {
  record(sources({{8, 4}}) + Words{"--fps", "4"});
  const json info = result_of(run_stereoscope({"info", file_, "--json"}));
  EXPECT_EQ(info.at("source").at("fps"), 4);
  EXPECT_EQ(info.at("recording").at("seconds"), 0.25);
}

TEST_F(Record, KeepLastSavesOnlyTheEnd) {
  record({write_recording(path("in.mcap"), {{8, 4}}, 20), "--keep-last", "0.035"});
  EXPECT_THAT(numbers_of(play_all(file_)), ElementsAre(16, 17, 18, 19));
}

TEST_F(Record, NothingIsOverwrittenUnaskedOrForNothing) {
  const std::string source = write_recording(path("in.mcap"), {{8, 4}}, 2);
  const std::string precious = write("precious.mcap", "mine");
  const std::string rig = write("rig.yml", rig_.opencv());
  expect_refusal({"record", source, "-o", precious}, 1, "--overwrite");
  expect_refusal({"view", source, "--record", precious}, 1, "--overwrite");
  expect_refusal({"record", source, "-o", precious, "--overwrite", "--calib", rig}, 1, "rig.yml");
  EXPECT_EQ(read_file(precious), "mine");
  expect_refusal({"record", source, "-o", source, "--overwrite"}, 1, "is an input");
  expect_refusal({"record", source}, 2, "-o FILE.mcap");

  NewFile late(path("late.mcap"), IfExists::refuse);
  write("late.mcap", "mine");
  EXPECT_THAT(error_of([&] { late.publish(); }), HasSubstr("already there"));
  EXPECT_EQ(read_file(path("late.mcap")), "mine");
}

TEST_F(Record, CtrlCWaitsForASlowDiskAndLeavesAWholeFile) {
  SKIP_FOR(needs_linux("named pipes"));
  make_fifo(path("slow"));
  Process recording({program(), "record", write_recording(path("in.mcap"), {{256, 256}}, 20), "-o",
                     path("slow")});
  const std::ifstream disk(path("slow"));
  recording.signal(Signal::interrupt);
  std::this_thread::sleep_for(2s);
  std::ostringstream content;
  content << disk.rdbuf();
  EXPECT_EQ(recording.wait().status, 0);
  EXPECT_EQ(
      log_of([&] { EXPECT_FALSE(numbers_of(play_all(write("a.mcap", content.str()))).empty()); }),
      "");
}

TEST_F(Record, TheWindowRecordsWhatItPlays) {
  SKIP_FOR(display_problem());
  const Outcome outcome = run_stereoscope(
      {write_recording(path("in.mcap"), {{64, 48}}, 4), "--record", file_, "--frames", "6"});
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(numbers_of(play_all(file_)), ElementsAre(0, 1, 2, 3, 0, 1));
}

TEST_F(Record, CameraInfoRectifiesTheStoredFrameAsWeDo) {
  const Calibration calibration =
      load_calibration({.calib = {write("rig.yml", rig_.opencv())}}, {});
  for (const Rotation rotation : all_values<Rotation>()) {
    const Orientation turned{Flip::none, rotation};
    const Size stored = upright_size(turned, {640, 480});
    const ros::CameraInfo info = ros::to_camera_info(calibration.rig.get(), 1, stored, turned);
    cv::Mat x;
    cv::Mat y;
    cv::initUndistortRectifyMap(cv::Matx33d(info.k.data()), info.d, cv::Matx33d(info.r.data()),
                                cv::Matx34d(info.p.data()), rig_.size, CV_32F, x, y);
    EXPECT_LT(distance({to_table(x, y)}, {fold_into(turned, calibration.tables[1], stored)}), 1e-3);
    EXPECT_NEAR(-info.p[3] / info.p[0], cv::norm(rig_.shift), 1e-9);
  }
  EXPECT_EQ(ros::to_camera_info(calibration.rig.get(), 0, {640, 480}, {Flip::vertical}).k[0], 0);
}

// Every later release must pass this with the same file.
TEST_F(Record, TheVersion1FixturePlays) {
  const std::string fixture = in_tests("fixtures/version-1.mcap");
  const std::vector<Played> pairs = play_all(fixture);
  EXPECT_EQ(numbers_of(pairs), first_numbers(3));
  EXPECT_EQ(to_string(pairs.at(2).eyes[0].format), "32x24 grbg 12-bit");
  EXPECT_EQ(to_string(pairs.at(2).eyes[1].format), "32x24 bggr 12-bit");
  EXPECT_EQ(pairs.at(2).note.time - pairs.at(0).note.time, 80ms);
  EXPECT_EQ(pairs.at(2).note.stamps[1].id, 2);

  const json info = result_of(run_stereoscope({"info", fixture, "--json"}));
  EXPECT_EQ(info.at("recording").at("version"), 1);
  EXPECT_EQ(info.at("recording").at("options"), json({{"alpha", "0.5"}, {"rotate", "0,180"}}));
  EXPECT_EQ(info.at("calibration").at("baseline"), 0.1);
  Words live{"--bayer",  "grbg,bggr", "--alpha", "0.5",
             "--rotate", "0,180",     "--calib", in_tests("fixtures/version-1-rig.yml")};
  for (std::size_t frame = 0; frame < 6; ++frame) {
    write(fmt::format("{}/{}.pgm", eye_name(frame % 2), frame / 2),
          numbered({{32, 24}, Pattern::mono, 12}, frame / 2, frame % 2).pgm());
  }
  EXPECT_TRUE(exported({fixture}) == exported(live + Words{path("left"), path("right")}));
}

TEST_F(Record, TheBenchmarkPicksRowsByTheirNames) {
  SKIP_FOR(display_problem());
  const json result =
      result_of(run({"env", "-C", path(), program(), "bench", "--suite", "recording", "--size",
                     "64x64", "--frames", "20", "--seconds", "0.1", "--engine", "cpu", "--rows",
                     "live/cpu,long/cut", "--json"}));
  ASSERT_EQ(result.at("rows").size(), 2);
  EXPECT_EQ(result.at("rows").at(1).at("name"), "seek/long/cut");
}

TEST_F(Record, TheBenchmarkGivesItsRowsAndLeavesNoFile) {
  SKIP_FOR(display_problem());
  const json result =
      result_of(run({"env", "-C", path(), program(), "bench", "--suite", "recording", "--size",
                     "64x64", "--frames", "20", "--seconds", "0.1", "--json"}));
  ASSERT_EQ(result.at("rows").size(), 8);
  EXPECT_GT(result.at("rows").at(0).at("recorded"), 0);
  EXPECT_GT(result.at("rows").at(1).at("share_of_plain"), 0);
  EXPECT_TRUE(fs::is_empty(path()));
}

}  // namespace
}  // namespace stereoscope::test
