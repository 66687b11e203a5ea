// Long runs and many restarts: every frame is read back, and nothing may grow.
// STEREOSCOPE_SOAK_SECONDS lengthens the two soaks.
#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "apps/viewer/viewer.hpp"
#include "base/text.hpp"
#include "compute/cuda/device.hpp"
#include "image/compositor.hpp"
#include "os/system.hpp"
#include "source/live/live_source.hpp"
#include "source/player.hpp"
#include "support/counting.hpp"
#include "support/frames.hpp"
#include "support/on_engine.hpp"
#include "support/scripted_camera.hpp"

namespace stereoscope::test {
namespace {

using namespace std::chrono_literals;

/// The least that the process held in a stretch of time. A leak raises it, and a cache does not.
struct Held {
  double heap_mb = 1e9;
  double resident_mb = 1e9;
  double device_mb = 1e9;
  std::ptrdiff_t descriptors = 1 << 20;

  void sample() {
    heap_mb = std::min(heap_mb, heap_megabytes());
    resident_mb = std::min(resident_mb, resident_megabytes());
    device_mb =
        std::min(device_mb, static_cast<double>(cuda::device_bytes_in_use().value_or(0)) / 1e6);
    descriptors = std::min<std::ptrdiff_t>(descriptors, open_handles());
  }
};

/// What has grown; empty if nothing has.
std::string leaks_between(const Held& early, const Held& late) {
  std::cout << fmt::format(
      "heap {:.1f} then {:.1f} MB, resident {:.0f} then {:.0f} MB, device {:.0f} then {:.0f} MB, "
      "descriptors {} then {}\n",
      early.heap_mb, late.heap_mb, early.resident_mb, late.resident_mb, early.device_mb,
      late.device_mb, early.descriptors, late.descriptors);
  if (std::max(early.descriptors, late.descriptors) == Held{}.descriptors)
    return "nothing was sampled";
  std::string leaks;
  if (late.descriptors > early.descriptors) leaks += "descriptors ";
  if (late.device_mb > early.device_mb + 16) leaks += "device ";
#ifndef __SANITIZE_ADDRESS__  // It holds freed memory back, and reports leaks itself.
  if (late.heap_mb > early.heap_mb + 4) leaks += "heap ";
  if (late.resident_mb > early.resident_mb + 16) leaks += "resident ";
#endif
  return leaks;
}

/// Empty if the middle of every bar is as the CPU composes this pair in this layout.
std::string mistake_in(const Image& drawn, std::size_t pair, const Presentation& view,
                       Duration wiggle_time) {
  std::array<Image, max_eyes> eyes{Image(ImageFormat{eye_size}), Image(ImageFormat{eye_size})};
  for (std::size_t eye = 0; eye < max_eyes; ++eye)
    paint_code(code_of(pair, eye), eyes.at(eye).bytes.data(), 4);
  const Image expected = compose_layout(std::array{eyes[0].view(), eyes[1].view()}, view,
                                        drawn.format.size, wiggle_time);
  for (const Pane& pane : arrange(view, {eye_size, eye_size}, drawn.format.size)) {
    for (int spot = 0; spot < 4 * code_bits; ++spot) {
      const Point at = pane.to_canvas({middle_of_bar(spot / 4) + 0.5, 9.0 + 15 * (spot % 4)});
      for (int channel = 0; channel < 3; ++channel) {
        const auto value = [&](const Image& image) {
          return image.at(static_cast<int>(at.x), static_cast<int>(at.y), channel);
        };
        if (std::abs(value(drawn) - value(expected)) > 6)
          return fmt::format("{} for {} at {:.0f}, {:.0f}", value(drawn), value(expected), at.x,
                             at.y);
      }
    }
  }
  return {};
}

class Soak : public testing::Test, public Folder {
 protected:
  void SetUp() override {
    SKIP_FOR(display_problem());
    window_.emplace(Size{2 * eye_size.width, 2 * eye_size.height}, Window::Visibility::shown);
    glfwSetWindowPos(window_->handle(), 0, 0);
  }

  static Options options() { return {.view = {.vsync = Vsync::off, .overlay = false}}; }

  /// Switches something at random every few frames. Gives what leaked.
  std::string soak(StereoCapture& capture,
                   const std::function<std::size_t(const FramePair&)>& number_of,
                   std::uint64_t least_reopenings = 0) {
    const StereoPipeline& pipeline = capture.core().pipeline();
    const FrameSource& source = capture.core().source();
    std::optional<Viewer> viewer;
    std::stop_source stop;
    const TimePoint start = Clock::now();
    std::array<Held, 4> quarters;
    std::size_t frames = 0;
    constexpr double least_switches = 100;
    std::size_t switches = 0;
    TimePoint newest;
    Size canvas;
    const auto check_frame = [&] {
      const std::optional<FramePair>& pair = pipeline.current_pair();
      // A driver fits the back buffer to a resized window only at the next swap.
      const bool resized = std::exchange(canvas, viewer->canvas()) != viewer->canvas();
      if (!pair || resized || viewer->shows_warnings()) return;
      const Presentation& view = viewer->settings().presentation;
      const Image drawn = gl::read_framebuffer(viewer->canvas());
      const bool second_turn =
          view.layout == Layout::wiggle && !mistake_in(drawn, number_of(*pair), view, 0ms).empty();
      EXPECT_EQ(mistake_in(drawn, number_of(*pair), view, second_turn ? 150ms : 0ms), "")
          << "pair " << pair->index << " in " << to_string(pipeline.mode()) << ' '
          << name_of(view.layout) << ' ' << to_string(drawn.format.size);
      EXPECT_GE(pair->arrival, std::exchange(newest, pair->arrival));
      ++frames;
    };
    const auto between_frames = [&] {
      const Duration elapsed = Clock::now() - start;
      const bool reopened =
          source.counters().reopenings >= least_reopenings || elapsed > length + 40s;
      // A slow machine takes longer, so that each quarter sees every engine.
      const double progress = std::min(to_milliseconds(elapsed) / to_milliseconds(length),
                                       static_cast<double>(switches) / least_switches);
      if (HasFailure() || (progress >= 1 && reopened))
        return static_cast<void>(stop.request_stop());
      if (random() % 3 != 0) return;
      quarters.at(std::min<std::size_t>(3, static_cast<std::size_t>(4 * progress))).sample();
      switch_something(*viewer, pipeline.mode());
      ++switches;
    };
    viewer.emplace(*window_, capture,
                   ViewHooks{.before_swap = check_frame, .after_present = between_frames});
    viewer->run(stop.get_token());
    std::cout << frames << " frames right, over " << switches << " switches\n";
    EXPECT_GT(frames, switches);
    return leaks_between(quarters[2], quarters[3]);
  }

  void switch_something(Viewer& viewer, const Mode& mode) {
    constexpr std::array actions{Action::engine,   Action::interop,     Action::demosaic,
                                 Action::rectify,  Action::next_layout, Action::next_layout,
                                 Action::swap_eyes};
    const std::size_t choice = random() % (actions.size() + 1);
    if (choice == actions.size()) {
      glfwSetWindowSize(window_->handle(), 400 + static_cast<int>(random() % 500),
                        100 + static_cast<int>(random() % 200));
      // The server answers in order, so after this round trip the window has its new size.
      glfwGetWindowSize(window_->handle(), nullptr, nullptr);
    } else if (actions.at(choice) != Action::interop || uses_cuda(mode.engine)) {
      viewer.perform(actions.at(choice));
    }
  }

  std::mt19937 random{1};
  Duration length = from_milliseconds(
      1000 * parse_number<double>(setting("STEREOSCOPE_SOAK_SECONDS")).value_or(4));

 private:
  std::optional<Window> window_;
};

TEST_F(Soak, RandomSwitchesUnthrottledWithAPoolOfTwo) {
  CountingCamera camera(2);
  StereoCapture capture = window_capture(camera, {.loop = true}, options());
  std::size_t last = 0;
  const std::string leaks = soak(capture, [&](const FramePair& pair) {
    EXPECT_LE(
        (pair.index + camera.info().pairs - std::exchange(last, pair.index)) % camera.info().pairs,
        3U)
        << "the player skipped pairs";
    return pair.index;
  });
  EXPECT_EQ(leaks, "");
}

TEST_F(Soak, APictureLeakedEachFrameIsFound) {
  length = 1ms;
  CountingCamera camera;
  StereoCapture capture = window_capture(camera, {.loop = true}, options());
  std::vector<std::string> memory;
  std::deque<std::ifstream> files;
  const std::string leaks = soak(capture, [&](const FramePair& pair) {
    memory.emplace_back(ImageFormat{eye_size}.bytes(), 'x');
    if (memory.size() % 20 == 1) files.emplace_back(program());
    return pair.index;
  });
  EXPECT_THAT(leaks, HasSubstr("descriptors"));
#ifndef __SANITIZE_ADDRESS__
  EXPECT_THAT(leaks, HasSubstr("heap"));
#endif
}

TEST_F(Soak, CamerasComeAndGoWhileRecording) {
  std::array<CameraScript, max_eyes> scripts;
  for (std::size_t eye = 0; eye < max_eyes; ++eye) {
    scripts.at(eye).serial = eye == 0 ? 'L' : 'R';
    scripts.at(eye).paint = [eye](std::size_t trigger, std::uint8_t* frame) {
      paint_code(code_of(trigger, eye), frame);
    };
  }
  Recorder recorder({.folder = path(), .beside_display = true}, {});
  Options calibrated = options();
  calibrated.calibration.calib = {write("rig.yml", std::string(counting_calibration))};
  StereoCapture capture = window_capture(
      std::make_unique<LiveSource>(
          std::vector{ScriptedCamera::opener(scripts[0]), ScriptedCamera::opener(scripts[1])},
          LiveOptions{.settings = {.region = Region{0, 0, eye_size}},
                      .patterns = {Pattern::rggb, Pattern::rggb}}),
      calibrated);
  FrameSource& source = capture.core().source();
  source.set_tap(recorder);
  recorder.start(path("take.mcap"), IfExists::refuse);
  std::jthread plugger([&](const std::stop_token& stop) {
    for (std::size_t turn = 0; !stop.stop_requested(); ++turn, std::this_thread::sleep_for(250ms))
      scripts.at(turn / 16 % max_eyes).fault =
          turn % 16 == 3 ? CameraScript::Fault::unplugged : CameraScript::Fault::none;
  });
  EXPECT_EQ(soak(
                capture, [](const FramePair& pair) { return pair.eyes[0].stamp.id; }, 1),
            "");
  recorder.finish();
  std::cout << source.counters().reopenings << " reopenings; "
            << to_string(recorder.status().progress) << '\n';
  EXPECT_GT(source.counters().reopenings, 0);
  EXPECT_EQ(
      result_of(run_stereoscope({"info", path("take.mcap"), "--json"})).at("source").at("pairs"),
      recorder.status().progress.pairs);
}

class Restarts : public OnEngine {
 protected:
  void SetUp() override {
    SKIP_FOR(display_problem());
    OnEngine::SetUp();
  }
  [[nodiscard]] std::unique_ptr<Window> open_window() const override {
    return std::make_unique<Window>(Size{2 * eye_size.width, eye_size.height},
                                    Window::Visibility::shown);
  }
};

TEST_P(Restarts, TwoHundredCyclesThroughTwoFormatsLeakNothing) {
  std::array<Held, 4> quarters;
  Folder folder;
  std::array<std::string, 2> frames;
  for (const int kind : {0, 1}) {
    const int grey = 100 + 50 * kind;
    frames.at(kind) = folder.write(
        fmt::format("{}.pgm", kind),
        Samples::flat({{eye_size.width, eye_size.height - 2 * kind}}, grey, grey, grey).pgm());
  }
  CountingCamera camera;
  StereoCapture capture =
      window_capture(camera, {}, {.mode = {GetParam(), {}, Demosaic::bilinear}});
  for (std::size_t cycle = 0; cycle < 200; ++cycle) {
    const std::string& frame = frames.at(cycle % 2);
    capture.core().reopen(
        {.sources = {frame, frame}, .view = {.vsync = Vsync::off, .overlay = cycle % 20 == 0}},
        true);
    Viewer(window(), capture).run({});
    ASSERT_EQ(capture.core().pipeline().read(1).at(9, 9, 1), 100 + 50 * (cycle % 2));
    quarters.at(cycle / 50).sample();
  }
  EXPECT_EQ(leaks_between(quarters[1], quarters[3]), "");
}

TEST_P(Restarts, ACanvasOfNoSizeIsSurvivedInEveryLayout) {
  CountingCamera camera;
  StereoCapture capture = window_capture(
      camera, {.first = 5},
      {.mode = {GetParam()},
       .view = {.panel = true, .graphs = true, .help = true, .guides = Guides::rows}});
  ASSERT_TRUE(capture.next());
  const StereoPipeline& pipeline = capture.core().pipeline();
  Controls controls(window(), capture);
  Overlay overlay(window(), controls);
  Painter painter;
  for (const Layout layout : all_values<Layout>()) {
    for (const Size canvas : {Size{0, 0}, Size{0, 50}, Size{1, 1}, Size{3, 200}}) {
      const Scene scene{{pipeline.texture(0), pipeline.texture(1)},
                        canvas,
                        {layout},
                        overlay.room(canvas, layout)};
      overlay.build(
          scene,
          {arrange(scene.presentation, {eye_size, eye_size}, canvas, scene.room), {}, {}, {}});
      painter.draw(scene);
      overlay.draw(painter, scene);
    }
  }
  painter.draw({{pipeline.texture(0), pipeline.texture(1)}, window().size()});
  EXPECT_EQ(read_code(gl::read_framebuffer(window().size()), 1), code_of(5, 1));
}

INSTANTIATE_TEST_SUITE_P(, Restarts, every_engine(), testing::PrintToStringParamName());

}  // namespace
}  // namespace stereoscope::test
