// The windows that come before the viewer, worked through the X server.
#include <opencv2/core.hpp>

#include "apps/start/start_page.hpp"
#include "base/text.hpp"
#include "support/frames.hpp"
#include "support/on_engine.hpp"
#include "support/screen.hpp"

namespace stereoscope::test {
namespace {

using Words = std::vector<std::string>;

class BeforeTheViewer : public testing::Test, public Folder {
 protected:
  /// A red scene, in 12 bits.
  void SetUp() override {
    SKIP_FOR(display_problem());
    std::mt19937 random(1);
    write("red.raw", Samples::of({{200, 150}, Pattern::grbg, 12}, [&](int x, int y) {
                       const double light = 2 + std::sin(x * x / 900.0) * std::cos(y * y / 4000.0);
                       const int colour = std::array{500, 1300, 200, 500}.at(x % 2 + y % 2 * 2);
                       return static_cast<int>(light * colour) + static_cast<int>(random() % 8);
                     }).bytes());
  }

  [[nodiscard]] Words command(const Words& arguments, const Words& variables = {}) const {
    Words words{"env", "-C", path(), "XDG_STATE_HOME=" + path("state")};
    words.insert(words.end(), variables.begin(), variables.end());
    words.push_back(program());
    words.insert(words.end(), arguments.begin(), arguments.end());
    return words;
  }

  void start(Words arguments, const Words& variables = {}) {
    arguments.insert(arguments.end(), {"-v", "--window", "1000x600"});
    process.emplace(command(arguments, variables));
  }

  /// Waits until it has been drawn.
  void enter(const std::string& title) {
    ASSERT_TRUE(eventually([&] { return !(window = find_window(title)).empty(); }))
        << title << process->log();
    xdotool({"windowmove", window, "0", "0", "windowfocus", window, "mousemove", "990", "5"});
    ASSERT_TRUE(eventually([&] { return cv::sum(grab(window))[0] > 0; }));
  }
  void enter_chooser() { enter("Stereoscope: choose"); }
  void enter_start() { enter("Stereoscope: start"); }
  void enter_viewer() { enter("Stereoscope[^:].*kernels"); }

  bool comes_to_log(const std::string& words) {
    return eventually([&] { return contains(process->log(), words); });
  }
  /// Presses what puts the cursor in a field, and waits for that to show.
  void focus_field(const Words& input, const cv::Rect& field) {
    const cv::Mat before = grab(window)(field);
    xdotool(input);
    ASSERT_TRUE(eventually([&] { return cv::norm(grab(window)(field), before) > 0; }));
    // ImGui marks the field a frame or two before it takes text.
    xdotool({"sleep", "0.5"});
  }
  Outcome quit() {
    process->signal(Signal::interrupt);
    return process->wait();
  }

  std::optional<Process> process;
  std::string window;
};

using Chooser = BeforeTheViewer;

TEST_F(Chooser, KeysChooseAReadingWhichTheViewerShowsAndSaves) {
  start({"red.raw"});
  enter_chooser();
  // Without the balance, the first card is red and the second blue.
  xdotool({"key", "b"});
  EXPECT_TRUE(eventually([&] {
    const cv::Mat3b shown = grab(window);
    const cv::Scalar first = cv::mean(shown(cv::Rect(60, 160, 100, 60)));
    const cv::Scalar second = cv::mean(shown(cv::Rect(380, 160, 100, 60)));
    return first[2] > 3 * first[0] && second[0] > 3 * second[2];
  }));
  xdotool({"key", "Right", "Return"});
  enter_viewer();
  EXPECT_TRUE(comes_to_log("next time, give: --size 200x150 --bits 12 --bayer gbrg"));
  EXPECT_TRUE(comes_to_log("of 200x150, 12-bit Bayer GBRG"));
  xdotool({"key", "ctrl+s"});
  ASSERT_TRUE(comes_to_log("saved stereoscope.toml"));
  EXPECT_EQ(quit().status, 0);
  EXPECT_THAT(run(command({"info", "red.raw", "--config", "stereoscope.toml"})).out,
              AllOf(HasSubstr("200"), HasSubstr("gbrg")));
  EXPECT_FALSE(std::filesystem::exists(path("state")));
}

TEST_F(Chooser, ATypedSizeAndTheMouseChoose) {
  start({"red.raw", "--bayer", "mono"});
  enter_chooser();
  // On a slow machine the first keys may still be lost. Typing again replaces the text.
  const std::string offer = "offering --size 200x75 --bits 12 --bayer mono";
  for (int attempt = 0; attempt < 3 && !contains(process->log(), offer); ++attempt) {
    focus_field({"key", "s"}, {0, 450, 200, 100});
    xdotool({"type", "--delay", "100", "200x75"});
    xdotool({"key", "Return"});
    for (int wait = 0; wait < 25 && !contains(process->log(), offer); ++wait)
      xdotool({"sleep", "0.2"});
  }
  ASSERT_TRUE(comes_to_log(offer)) << process->log();
  xdotool({"mousemove", "100", "200", "click", "1"});
  EXPECT_TRUE(eventually([&] {
    xdotool({"mousemove", "60", "545", "click", "1"});
    return contains(process->log(), "next time");
  }));
  EXPECT_TRUE(comes_to_log("of 200x75, 12-bit grey"));
}

TEST_F(Chooser, LeavingItGivesTheErrorAndItsStatus) {
  // The size alone gives two frames of bytes that look like words.
  start({"red.raw", "--size", "200x150"});
  enter_chooser();
  xdotool({"key", "Escape"});
  const Outcome outcome = process->wait();
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("fit: --size 200x150 --bits 12 --bayer grbg"));
}

TEST_F(Chooser, AScriptIsNeverAsked) {
  const Words desktop{"STEREOSCOPE_DESKTOP=1"};
  for (const Words& words :
       {command({"red.raw", "--frames", "1"}, desktop), command({"red.raw", "--json"}, desktop),
        command({"red.raw", "--screenshot", "a.png"}), command({"red.raw", "--stats", "a.json"}),
        command({"red.raw", "--trace", "a.json"}), command({"red.raw", "--size", "199x151"}),
        command({"red.raw", "--to", "-"}),
        command({"red.raw"}, {"DISPLAY=", "WAYLAND_DISPLAY="})}) {
    const Outcome outcome = run(words);
    EXPECT_EQ(outcome.status, 1) << words.back();
    EXPECT_THAT(outcome.err, HasSubstr("fit: --size 200x150 --bits 12 --bayer grbg"));
  }
  for (const Words& words :
       {command({}), command({"--frames", "1"}, desktop), command({"--calib", "a.yml"}, desktop),
        command({"export", "-o", "out"}, desktop),
        command({}, {"STEREOSCOPE_DESKTOP=1", "DISPLAY=", "WAYLAND_DISPLAY="})}) {
    const Outcome outcome = run(words);
    EXPECT_EQ(outcome.status, 2) << words.back();
    EXPECT_THAT(outcome.err, HasSubstr("no source"));
  }
  EXPECT_EQ(run(command({"red.raw", "--size", "200x150", "--bits", "12", "--frames", "1"}, desktop))
                .status,
            0);
  EXPECT_FALSE(std::filesystem::exists(path("state")));
}

/// It searches the network.
class StartScreen : public BeforeTheViewer {
 protected:
  void SetUp() override {
    SKIP_FOR(setting("STEREOSCOPE_PRIVATE_NETWORK").empty() ? "this needs tests/in-private-network"
                                                            : "");
    BeforeTheViewer::SetUp();
  }
  void start_from_desktop() {
    start({}, {"STEREOSCOPE_DESKTOP=1"});
    enter_start();
  }
};

TEST_F(StartScreen, ATypedFileIsSettledAndRememberedAndAFailureComesBack) {
  start_from_desktop();
  focus_field({"mousemove", "300", "196", "click", "1"}, {0, 170, 400, 50});
  xdotool({"type", "red.raw"});
  xdotool({"key", "Return"});
  enter_chooser();
  xdotool({"key", "Return"});
  enter_viewer();
  EXPECT_EQ(quit().status, 0);

  std::filesystem::rename(path("red.raw"), path("away"));
  start_from_desktop();
  xdotool({"key", "Down", "Return"});
  ASSERT_TRUE(comes_to_log("warning: cannot open " + path("red.raw"))) << process->log();
  enter_start();
  std::filesystem::rename(path("away"), path("red.raw"));
  xdotool({"key", "Return"});
  EXPECT_TRUE(comes_to_log("of 200x150, 12-bit Bayer GRBG")) << process->log();
}

TEST_F(StartScreen, ATerminalGetsItAndEnterOpensTheDemo) {
  SKIP_FOR(needs_linux("terminals"));
  SKIP_FOR(run({"script", "--version"}).status == 0 ? "" : "script is not installed");
  process.emplace(Words{"env", "XDG_STATE_HOME=" + path("state"), "PROGRAM=" + program(), "script",
                        "-qec", "exec \"$PROGRAM\"", "/dev/null"});
  enter_start();
  xdotool({"key", "Return"});
  enter_viewer();
  xdotool({"key", "Escape"});
  const Outcome outcome = process->wait();
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.out, HasSubstr("of 960x600, 8-bit Bayer RGGB"));
}

TEST_F(StartScreen, FoundCamerasBecomeLeftAndRight) {
#ifndef STEREOSCOPE_WITH_ARAVIS
  GTEST_SKIP() << "this build has no Aravis";
#endif
  const char* fake = "arv-fake-gv-camera-0.8";
  SKIP_FOR(run({fake, "--help"}).status == 0 ? "" : "aravis-tools is not installed");
  const Process one({fake, "-i", "127.0.0.1", "-s", "one"});
  const Process two({fake, "-i", "127.0.0.2", "-s", "two"});
  for (const char* camera : {"aravis:127.0.0.1", "aravis:127.0.0.2"})
    ASSERT_TRUE(eventually([&] { return run_stereoscope({"info", camera}).status == 0; }));
  start_from_desktop();
  ASSERT_TRUE(comes_to_log("the search found")) << process->log();
  // The last two, as this machine may have a webcam.
  xdotool({"key", "--repeat", "9", "Down"});
  xdotool({"key", "l", "Up", "r", "Return"});
  enter_viewer();
  const std::vector<RecentSource> recent =
      read_recent_sources(path("state/stereoscope/recent.json"));
  EXPECT_THAT(recent.at(0).sources, testing::UnorderedElementsAre("aravis:one", "aravis:two"));
  EXPECT_EQ(quit().status, 0);
}

TEST_F(StartScreen, ADroppedCalibrationWaitsForItsFrames) {
  StartPage start({});
  Page& page = start;
  page.drop({"a.raw", "b.raw", "c.raw"});
  page.drop({"rig.yml"});
  EXPECT_FALSE(page.done());
  page.drop({"right", "left"});
  Screen screen({}, "Dropped");
  const Options chosen = start.choose(screen, "", {}).value();
  EXPECT_THAT(chosen.sources, ElementsAre("left", "right"));
  EXPECT_THAT(chosen.calibration.calib, ElementsAre("rig.yml"));
}

}  // namespace
}  // namespace stereoscope::test
