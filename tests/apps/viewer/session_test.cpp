// A window's life beyond one source: dropped files, readings, and a display that stalls.
#include <nlohmann/json.hpp>
#include <opencv2/imgcodecs.hpp>
#include <thread>

#include "apps/cli/view_session.hpp"
#include "base/text.hpp"
#include "compute/gl/context.hpp"
#include "os/interrupt.hpp"
#include "source/player.hpp"
#include "source/stored/file_reader.hpp"
#include "support/counting.hpp"
#include "support/frames.hpp"
#include "support/on_engine.hpp"
#include "support/rigs.hpp"

namespace stereoscope::test {
namespace {

class Session : public testing::Test, public Folder {
 protected:
  void SetUp() override { SKIP_FOR(display_problem()); }

  std::string flat(const std::string& name, Size size, int grey) {
    return write(name, Samples::flat({size}, grey, grey, grey).pgm());
  }

  /// The greys in the middle of each half, once the source has played.
  static std::array<int, 2> shown(ViewSession& session) {
    session.run({});
    const Image picture = session.viewer().screenshot();
    return {picture.at(100, 100, 1), picture.at(300, 100, 1)};
  }
};

TEST_F(Session, DroppedFilesOpenAndBadOnesChangeNothing) {
  ViewSession session({.sources = {flat("one.pgm", {64, 32}, 50)},
                       .view = {.overlay = false},
                       .window = Size{400, 200},
                       .fps = 0,
                       .frames = 2});
  EXPECT_THAT(shown(session), ElementsAre(50, 50));
  EXPECT_THAT(session.open({flat("Right.pgm", {40, 40}, 200), flat("left.pgm", {40, 40}, 100)}),
              HasSubstr("Opened"));
  EXPECT_THAT(shown(session), ElementsAre(100, 200));

  for (const auto& [paths, words] : std::vector<std::pair<std::vector<std::string>, std::string>>{
           {{write("broken.png", "no")}, "broken.png"},
           {{write("notes.txt", "milk")}, "notes.txt"},
           {{"a", "b", "c"}, "each eye's folder"}}) {
    EXPECT_THAT(error_of([&, &dropped = paths] { session.open(dropped); }), HasSubstr(words));
  }
  EXPECT_THAT(shown(session), ElementsAre(100, 200));
  EXPECT_THAT(session.viewer().title(), HasSubstr("| raw |"));
  session.open({path("left.pgm"), path("Right.pgm")});
  session.open({write("rig.yml",
                      "M1: [40,0,20,0,40,20,0,0,1]\nD1: [0,0,0,0,0]\nM2: "
                      "[40,0,20,0,40,20,0,0,1]\nD2: [0,0,0,0,0]\nR: [0,0,0.1]\nT: [-0.1,0,0]\n")});
  EXPECT_THAT(shown(session), ElementsAre(100, 200));
  EXPECT_THAT(session.viewer().title(), HasSubstr("| rectified |"));
}

std::vector<RemapTable> tables_after(Input& input, const Options& wanted) {
  std::vector<RemapTable> tables;
  input.recalibrate(wanted,
                    [&](Calibration calibration) { tables = std::move(calibration.tables); });
  return tables;
}

TEST_F(Session, ACalibrationDroppedOnARecordingLeavesItsRecordedOptionsBehind) {
  const std::string rig = write("rig.yml", TestRig{}.opencv());
  const std::string frame = flat("one.pgm", {640, 480}, 50);
  result_of(run_stereoscope(
      {"record", frame, frame, "--calib", rig, "--alpha", "1", "--json", "-o", path("take.mcap")}));
  Input input({.sources = {path("take.mcap")}}, {});
  const Options dropped{.calibration = {.calib = {rig}}};
  EXPECT_EQ(
      error_of([&] { input.recalibrate(dropped, [](const Calibration&) { throw Error("no"); }); }),
      "no");
  EXPECT_LT(distance(input.calibration()->tables, TestRig{.alpha = 1}.opencv_tables()), 0.01);
  EXPECT_LT(distance(tables_after(input, dropped), TestRig{}.opencv_tables()), 0.01);
  EXPECT_FALSE(options_to_record(input.options()).contains("alpha"));
}

TEST_F(Session, ACalibrationDroppedAgainIsReadAgain) {
  const std::string frame = flat("one.pgm", {640, 480}, 50);
  Input input({.sources = {frame, frame}}, {});
  const Options wanted{.calibration = {.calib = {write("rig.yml", TestRig{}.opencv())}}};
  EXPECT_LT(distance(tables_after(input, wanted), TestRig{}.opencv_tables()), 0.01);
  TestRig edited;
  edited.shift[1] += 0.01;
  write("rig.yml", edited.opencv());
  EXPECT_LT(distance(tables_after(input, wanted), edited.opencv_tables()), 0.01);
}

TEST_F(Session, ACalibrationThatCannotBeDrawnLeavesThePictureAsItWas) {
  ViewSession session(
      {.sources = {flat("left.pgm", {40, 40}, 100), flat("right.pgm", {40, 40}, 200)},
       .view = {.overlay = false},
       .window = Size{400, 200},
       .fps = 0,  // At any rate, both pairs could be gone before the drop.
       .frames = 2});
  constexpr int wider_than_a_texture = 20'000;
  SKIP_FOR(gl::context_info().max_texture_side < wider_than_a_texture ? ""
                                                                      : "textures are wider here");
  std::string rig = "stereoscope_calibration: 1\n";
  for (const int eye : {1, 2}) {
    rig += fmt::format(
        "lens_model{0}: pinhole\nsize{0}: [40,40]\nM{0}: [40,0,20,0,40,20,0,0,1]\n"
        "D{0}: [0,0,0,0,0]\nxi_alpha_beta{0}: [0,0,0]\nR{0}: [0,0,0]\n"
        "P{0}: [20000,0,10000,0,0,8,4,0,0,0,1,0]\nrectified_size{0}: [{1},8]\n",
        eye, wider_than_a_texture);
  }
  EXPECT_THAT(error_of([&] { session.open({write("wide.yml", rig)}); }), HasSubstr("20000x8"));
  EXPECT_THAT(shown(session), ElementsAre(100, 200));
  EXPECT_THAT(session.viewer().title(), HasSubstr("| raw |"));
}

class Inspecting : public OnEngine {
 protected:
  [[nodiscard]] std::unique_ptr<Window> open_window() const override { return Window::hidden(); }
};

TEST_P(Inspecting, TheProbeAndTheMosaicFollowATurnedFrame) {
  SKIP_FOR(display_problem());
  const Samples samples = Samples::flat({{40, 24}, Pattern::rggb, 12}, 1000, 2000, 500);
  const std::string bytes = samples.bytes();
  StereoPipeline pipeline({.eyes = {{samples.format, {Flip::none, Rotation::half}}},
                           .buffer_bytes = bytes.size(),
                           .destination = Destination::textures,
                           .has_gl_context = true,
                           .colour = {.white = 4000, .white_balance = WhiteBalance{2, 1}}},
                          {GetParam()});
  const BufferLease buffer = pipeline.pool().acquire();
  std::ranges::copy(bytes, buffer.data());
  pipeline.process({{Frame{buffer, 0, samples.format}}});
  const Probe found = probe(pipeline, 0, {1.5, 3.5}).value();
  EXPECT_EQ(found.source, (Pixel{38, 20}));
  EXPECT_EQ(found.raw, "R 1000");
  EXPECT_THAT(found.shown, ElementsAre(testing::AnyOf(127, 128), testing::AnyOf(127, 128), 32));
  EXPECT_FALSE(probe(pipeline, 0, {40, 3}));

  Mode mode = pipeline.mode();
  mode.mosaic = true;
  pipeline.reconfigure(mode);
  EXPECT_THAT(mosaic_sites(pipeline, 0).value(), ElementsAre(2, 1, 1, 0));
  EXPECT_THAT(probe(pipeline, 0, {1.5, 3.5})->shown, ElementsAre(64, 64, 64));
  EXPECT_THAT(probe(pipeline, 0, {0.5, 0.5})->shown, ElementsAre(32, 32, 32));
}

INSTANTIATE_TEST_SUITE_P(, Inspecting, every_engine(), testing::PrintToStringParamName());

TEST_F(Session, CudaBesideAnotherGpusOpenGlExplainsAndDrawsThroughTheHost) {
  SKIP_FOR(Machine::probe(false).problem_with(EngineKind::cuda));
  const auto beside_mesa = [&](const std::string& interop) {
    return run({"env", "__GLX_VENDOR_LIBRARY_NAME=mesa", "LIBGL_ALWAYS_SOFTWARE=1", program(),
                flat("one.pgm", {64, 32}, 50), "--interop", interop, "--frames", "2", "--json",
                "--screenshot", path("shot.png")});
  };
  const Outcome outcome = beside_mesa("auto");
  SKIP_FOR(contains(outcome.err, "cannot open a window") ? "Mesa's OpenGL is not installed" : "");
  EXPECT_THAT(outcome.err,
              AllOf(HasSubstr("cannot share memory"), HasSubstr("__NV_PRIME_RENDER_OFFLOAD")));
  EXPECT_EQ(result_of(outcome).at("engine"), "cuda");
  EXPECT_EQ(result_of(outcome).at("interop"), "host");
  const cv::Mat3b shot = cv::imread(path("shot.png"));
  EXPECT_EQ(shot(shot.rows / 2, shot.cols / 2), cv::Vec3b(50, 50, 50));
  EXPECT_EQ(beside_mesa("surface").status, 1);
}

/// Plays a frame at 500 fps, and calls `block` in place of a swap's wait for the display.
FramePair show_with(const std::string& frame, const std::stop_token& stop,
                    const std::function<void(FrameSource&)>& block) {
  const std::unique_ptr<PairReader> reader = open_files({frame}, {});
  Window window({64, 32}, Window::Visibility::shown);
  StereoCapture capture = window_capture(*reader, {.fps = 500, .loop = true}, {});
  const StereoPipeline& pipeline = capture.core().pipeline();
  const auto after_swap = [&] {
    if (pipeline.current_pair()) block(capture.core().source());
  };
  Viewer(window, capture, {.after_swap = after_swap}).run(stop);
  return {.arrival = pipeline.current_pair()->arrival};
}

TEST_F(Session, CaptureGoesOnWhileASwapBlocksAndTheNextPairIsNew) {
  std::stop_source stop;
  std::optional<TimePoint> late_in_the_stall;
  const FramePair next =
      show_with(flat("one.pgm", {64, 32}, 50), stop.get_token(), [&](FrameSource& source) {
        if (late_in_the_stall) return static_cast<void>(stop.request_stop());
        EXPECT_TRUE(eventually([&] { return source.counters().delivered > 200; }));
        late_in_the_stall = Clock::now();
        const std::uint64_t so_far = source.counters().delivered;
        EXPECT_TRUE(eventually([&] { return source.counters().delivered > so_far; }));
      });
  EXPECT_GT(next.arrival, late_in_the_stall);
}

TEST_F(Session, CtrlCEndsTheProgramWhileASwapBlocksForTenSeconds) {
  testing::GTEST_FLAG(death_test_style) = "threadsafe";
  const auto block = [&](FrameSource& /*source*/) {
    std::error_code in_use;
    std::filesystem::remove_all(path(), in_use);
    interrupt_this_process();
    std::this_thread::sleep_for(std::chrono::seconds(10));
    std::abort();
  };
  EXPECT_EXIT(show_with(flat("one.pgm", {64, 32}, 50), stop_on_interrupt(), block),
              testing::ExitedWithCode(1), "");
}

}  // namespace
}  // namespace stereoscope::test
