// StereoCapture, used as a program would use it.
#include <glad/gl.h>
// After GLAD.
#include <GLFW/glfw3.h>

#include <nlohmann/json.hpp>
#include <opencv2/core.hpp>
#include <stereoscope/capture.hpp>
#include <thread>

#include "capture/capture_core.hpp"
#include "source/live/live_source.hpp"
#include "support/frames.hpp"
#include "support/on_engine.hpp"
#include "support/rigs.hpp"
#include "support/scripted_camera.hpp"

#ifdef STEREOSCOPE_WITH_CUDA_RUNTIME
#include <cuda_runtime_api.h>
#endif

namespace stereoscope::test {
namespace {

using namespace std::chrono_literals;

std::optional<Exception> exception_of(const std::function<void()>& work) {
  try {
    work();
  } catch (const Exception& failure) {
    return failure;
  }
  return std::nullopt;
}

StereoPair push_greys(StereoCapture& capture, int left, int right) {
  const std::size_t bytes = capture.picture_size().area();
  return capture.push(std::string(bytes, static_cast<char>(left)).data(),
                      std::string(bytes, static_cast<char>(right)).data());
}

/// The last pixel's green, wherever the picture is.
int last_green(const StereoPair& pair, std::size_t eye) {
  const EyeImage& image = pair.eye(eye);
  std::vector<std::uint8_t> bytes(4 * image.size.area());
  if (image.texture != 0) {
    glBindTexture(GL_TEXTURE_2D, image.texture);
    glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, bytes.data());
  } else if (pair.stream == nullptr) {
    std::copy_n(image.pixels, bytes.size(), bytes.data());
  } else {
#ifdef STEREOSCOPE_WITH_CUDA_RUNTIME
    auto* stream = static_cast<cudaStream_t>(pair.stream);
    EXPECT_EQ(
        cudaMemcpyAsync(bytes.data(), image.pixels, bytes.size(), cudaMemcpyDeviceToHost, stream),
        cudaSuccess);
    EXPECT_EQ(cudaStreamSynchronize(stream), cudaSuccess);
#endif
  }
  return bytes.at(bytes.size() - 3);
}

class Leases : public OnEngine {
 protected:
  [[nodiscard]] std::unique_ptr<Window> open_window() const override { return Window::hidden(); }

  [[nodiscard]] std::vector<Destination> destinations() const {
    std::vector all{Destination::host};
    if (has_window()) all.push_back(Destination::textures);
    if (uses_cuda(GetParam())) all.push_back(Destination::device);
    return all;
  }
  [[nodiscard]] StereoCapture open(Destination destination) const {
    return {{{64, 48}, "Mono8"},
            {.mode = {GetParam()}},
            {.destination = destination,
             .gl_loader = has_window() ? glfwGetProcAddress : nullptr,
             .most_held = 5}};
  }
};

TEST_P(Leases, HeldPairsOutlastLaterPairsOptionsAndTheCapture) {
  for (const Destination destination : destinations()) {
    std::vector<StereoPair> held;
    {
      StereoCapture capture = open(destination);
      for (int pair = 0; pair < 4; ++pair)
        held.push_back(push_greys(capture, 10 + pair, 100 + pair));
      Options brighter = capture.options();
      brighter.colour.white = 51;
      capture.set_options(brighter);
      for (int pair = 0; pair < 20; ++pair)
        ASSERT_EQ(last_green(push_greys(capture, pair, 0), 0), 5 * pair);
    }
    for (const StereoPair& pair : held) {
      EXPECT_EQ(last_green(pair, 0), 10 + pair.index);
      EXPECT_EQ(last_green(pair, 1), 100 + pair.index);
    }
  }
}

TEST_P(Leases, TooManyAreRefusedAndMemoryIsReused) {
  StereoCapture capture = open(Destination::host);
  const std::uint8_t* first = push_greys(capture, 1, 1).left.pixels;
  EXPECT_EQ(push_greys(capture, 2, 2).left.pixels, first);
  std::vector<StereoPair> held;
  for (int pair = 0; pair < 5; ++pair) held.push_back(push_greys(capture, pair, pair));
  EXPECT_THAT(error_of([&] { push_greys(capture, 9, 9); }), HasSubstr("5 pairs are held"));
  std::jthread([&] { held.pop_back(); }).join();
  EXPECT_EQ(last_green(push_greys(capture, 9, 9), 0), 9);
}

TEST_P(Leases, AnInteropModeDoesNotOutliveItsEngine) {
  SKIP_FOR(display_problem());
  StereoCapture capture = open(Destination::textures);
  Options options = capture.options();
  options.mode.interop = uses_cuda(GetParam()) ? Interop::copy : Interop::host;
  capture.set_options(options);
  options.mode.engine = GetParam() == EngineKind::cpu ? EngineKind::gl : EngineKind::cpu;
  capture.set_options(options);
  EXPECT_FALSE(capture.options().mode.interop);
  EXPECT_EQ(last_green(push_greys(capture, 7, 8), 1), 8);
}

INSTANTIATE_TEST_SUITE_P(, Leases, every_engine(), testing::PrintToStringParamName());

class Capturing : public testing::Test, public Folder {
 protected:
  /// Pair N is 10 + N in the left eye and 100 + N in the right, and 50 ms after the one before.
  Options five_pairs() {
    for (int pair = 0; pair < 5; ++pair) {
      for (const auto& [eye, grey] : {std::pair{"left", 10 + pair}, {"right", 100 + pair}}) {
        std::filesystem::create_directories(path(eye));
        write(fmt::format("{}/{}.pgm", eye, start_ns + pair * step_ns),
              Samples::flat({{640, 480}}, grey, grey, grey).pgm());
      }
    }
    return {.sources = {path("left"), path("right")}};
  }

  static constexpr std::int64_t start_ns = 1'700'000'000'000'000'000;
  static constexpr std::int64_t step_ns = 50'000'000;
};

TEST_F(Capturing, StoredPairsComeOnceWithTheirTimesAndCanBeSought) {
  StereoCapture capture(five_pairs());
  EXPECT_EQ(capture.pair_count(), 5);
  const auto rest = [&] {
    std::vector<std::uint64_t> indices;
    while (const std::optional<StereoPair> pair = capture.next(std::stop_token())) {
      EXPECT_EQ(pair->time_ns, start_ns + static_cast<std::int64_t>(pair->index) * step_ns);
      EXPECT_EQ(pair->right.time_ns, pair->time_ns);
      EXPECT_EQ(last_green(*pair, 1), 100 + pair->index);
      EXPECT_FALSE(pair->geometry.rectified);
      indices.push_back(pair->index);
    }
    EXPECT_TRUE(capture.finished());
    return indices;
  };
  EXPECT_THAT(rest(), ElementsAre(0, 1, 2, 3, 4));
  capture.seek(3);
  EXPECT_FALSE(capture.finished());
  EXPECT_THAT(rest(), ElementsAre(3, 4));
  capture.seek(0);
  EXPECT_EQ(capture.next()->index, 0);
  capture.seek(2);
  EXPECT_THAT(rest(), ElementsAre(2, 3, 4));
  EXPECT_THAT(error_of([&] { capture.seek(5); }), HasSubstr("the last is 4"));
}

TEST_F(Capturing, ACalibrationSetLaterGivesOpenCvsGeometryAndLosesNoPair) {
  StereoCapture capture(five_pairs());
  const StereoPair before = capture.next().value();
  Options options = capture.options();
  options.calibration.calib = {write("rig.yml", TestRig{}.opencv())};
  options.calibration.unit = 1;
  capture.set_options(options);
  const StereoPair after = capture.next().value();
  EXPECT_EQ(after.index, 1);
  EXPECT_FALSE(before.geometry.p2);
  ASSERT_TRUE(after.geometry.rectified && after.geometry.p2);
  EXPECT_LT(cv::norm(cv::Mat(cv::Matx34d(after.geometry.p2->data())), TestRig{}.rectification()[3]),
            0.01);
  EXPECT_EQ(after.geometry.metres_per_unit, 1);

  options.mode.rectify = false;
  capture.set_options(options);
  EXPECT_FALSE(capture.next()->geometry.p2);
  options.mode.rectify = true;
  capture.set_options(options);
  EXPECT_TRUE(capture.next()->geometry.p2);
}

TEST_F(Capturing, ARefusedChangeChangesNothing) {
  StereoCapture capture(five_pairs());
  Options wanted = capture.options();
  wanted.colour.white = 128;
  wanted.calibration.calib = {path("missing.yml")};
  EXPECT_EQ(exception_of([&] { capture.set_options(wanted); })->kind(), ErrorKind::calibration);
  wanted = capture.options();
  wanted.files.raw.pattern = Pattern::bggr;
  EXPECT_EQ(exception_of([&] { capture.set_options(wanted); })->option(), "bayer");
  EXPECT_FALSE(capture.options().colour.white);
  EXPECT_EQ(last_green(capture.next().value(), 0), 10);
}

TEST_F(Capturing, ItRecordsWhileItGivesPictures) {
  Options options = five_pairs();
  options.recording.file = path("all.mcap");
  std::size_t seen = 0;
  for (StereoCapture capture(options); capture.next(std::stop_token());) ++seen;
  EXPECT_EQ(seen, 5);
  EXPECT_EQ(StereoCapture({.sources = {path("all.mcap")}}).pair_count(), 5);
}

TEST_F(Capturing, ARecordingThatFailsIsThrown) {
  SKIP_FOR(needs_linux("/dev/full"));
  Options options = five_pairs();
  options.recording.file = "/dev/full";
  options.overwrite = true;
  const std::optional<Exception> failure = exception_of([&] {
    StereoCapture capture(options);
    while (capture.next(std::stop_token())) {
    }
    capture.finish_recording();
  });
  ASSERT_TRUE(failure);
  EXPECT_THAT(failure->what(), HasSubstr("/dev/full"));
}

TEST_F(Capturing, AWindowsSavedSettingsChangeNoPicture) {
  StereoCapture capture({{8, 8}, "BayerRG8"}, parse_options({"--show", "mosaic"}));
  const std::string red = Samples::flat({{8, 8}, Pattern::rggb}, 200, 0, 0).bytes();
  const StereoPair pair = capture.push(red.data(), red.data());
  EXPECT_THAT(std::tuple(pair.left.pixels, 4), ElementsAre(200, 0, 0, 255));
}

TEST_F(Capturing, ItsLogGoesToItsCallback) {
  std::string lines;
  const CaptureSetup setup{.log = [&](LogLevel, std::string_view line) { lines += line; }};
  const Options options = five_pairs();
  write(fmt::format("left/{}.pgm", start_ns + 2 * step_ns),
        "P5 640 480 255\n" + std::string(9, 'x'));
  EXPECT_EQ(log_of([&] {
              for (StereoCapture capture(options, setup); capture.next(std::stop_token());) {
              }
            }),
            "");
  EXPECT_THAT(lines, HasSubstr(std::to_string(start_ns + 2 * step_ns)));
}

TEST_F(Capturing, AFailedReshapeIsToldAtEachCallAndEndsWhenTheFramesFitAgain) {
  std::array<CameraScript, max_eyes> scripts;
  scripts[0].serial = 'L';
  scripts[1].serial = 'R';
  const Options options{.calibration = {.calib = {write("rig.yml", TestRig{}.opencv())}},
                        .camera = {.region = Region{0, 0, {640, 480}}}};
  StereoCapture capture(std::make_unique<CaptureCore>(
      options, CaptureSetup{},
      std::make_unique<LiveSource>(
          std::vector{ScriptedCamera::opener(scripts[0]), ScriptedCamera::opener(scripts[1])},
          LiveOptions{options.camera})));
  capture.core().prepare(false);
  const StereoPair first = capture.next(60s).value();
  EXPECT_EQ(first.left.id, first.right.id);

  Options larger = capture.options();
  larger.camera.region = Region{0, 0, {700, 480}};
  capture.set_options(larger);
  const auto fails = [&] { return exception_of([&] { capture.next(50ms); }).has_value(); };
  ASSERT_TRUE(eventually(fails));
  EXPECT_TRUE(fails());
  EXPECT_FALSE(capture.finished());

  larger.camera.region = options.camera.region;
  capture.set_options(larger);
  EXPECT_TRUE(eventually([&] { return !fails(); }));
  EXPECT_TRUE(capture.next(60s).value().geometry.rectified);
}

}  // namespace
}  // namespace stereoscope::test
