// The real program in a real window, worked through the X server and read back from it.
#include <nlohmann/json.hpp>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>
#include <set>
#include <stereoscope/options.hpp>

#include "apps/viewer/actions.hpp"
#include "base/text.hpp"
#include "support/on_engine.hpp"
#include "support/screen.hpp"

namespace stereoscope::test {
namespace {

using Words = std::vector<std::string>;

const cv::Size eye(400, 400);

std::string x_name_of(Action action) {
  const std::map<std::string_view, std::string> differing{
      {"PageUp", "Prior"}, {"PageDown", "Next"}, {"Space", "space"}, {"Esc", "Escape"}};
  const std::string_view name = binding_of(action).key_name;
  if (differing.contains(name)) return differing.at(name);
  return name.size() == 1 || contains(name, "+") ? to_lower(name) : std::string(name);
}

class RealWindow : public testing::Test, public Folder {
 protected:
  /// Three like pairs, whose colours tell the place and the eye.
  void SetUp() override {
    SKIP_FOR(display_problem());
    for (std::size_t side = 0; side < 2; ++side) {
      cv::Mat3b& picture = pictures.at(side);
      picture.create(eye);
      for (int y = 0; y < eye.height; ++y) {
        for (int x = 0; x < eye.width; ++x)
          picture(y, x) = cv::Vec3i(side == 0 ? 60 : 180, 20 + y / 2, 20 + x / 2);
      }
      for (const int number : {0, 1, 2})
        cv::imwrite(path(fmt::format("{}{}.png", eye_name(side), number)), picture);
    }
  }

  void start(Words options, Words sources = {"left*.png", "right*.png"}) {
    options.insert(options.begin(), {"env", "-C", path(), program(), "-v", "--fps", "10"});
    options.insert(options.end(), sources.begin(), sources.end());
    process_.emplace(options);
    ASSERT_TRUE(
        eventually([&] { return !(window = find_window("Stereoscope .*fps.*kernels")).empty(); }));
    xdotool({"windowmove", window, "0", "0", "windowfocus", window, "mousemove", "200", "200"});
  }

  /// Waits for a notice with these words. Recordings and corrections give others at any time.
  void press(Action action, const std::string& words = "notice: ") {
    pressed.insert(action);
    expect_notice({"key", x_name_of(action)}, words);
  }

  void expect_notice(const Words& input, const std::string& words) {
    const std::size_t before = process_->log().size();
    xdotool(input);
    EXPECT_TRUE(eventually([&] { return contains(process_->log().substr(before), words); }))
        << words << " in " << process_->log().substr(before);
  }

  bool comes_to_show(const std::function<bool(const cv::Mat3b&)>& holds,
                     const std::string& other = "") {
    return eventually([&] { return holds(grab(other.empty() ? window : other)); });
  }
  bool comes_to_show(cv::Point at, const cv::Vec3b& colour) {
    return comes_to_show(
        [&](const cv::Mat3b& shown) { return cv::norm(shown(at), colour, cv::NORM_INF) <= 1; });
  }
  bool comes_to_be(const cv::Mat& expected, const std::string& other = "") {
    return comes_to_show(
        [&](const cv::Mat3b& shown) {
          return shown.size() == expected.size() && cv::norm(shown, expected, cv::NORM_INF) == 0;
        },
        other);
  }
  bool title_comes_to_say(const std::string& words) {
    return eventually([&] { return contains(xdotool({"getwindowname", window}), words); });
  }
  cv::Mat side_by_side() {
    cv::Mat both;
    cv::hconcat(pictures[0], pictures[1], both);
    return both;
  }

  Outcome leave() {
    pressed.insert(Action::quit);
    xdotool({"key", x_name_of(Action::quit)});
    return process_->wait();
  }

  std::array<cv::Mat3b, 2> pictures;
  std::string window;
  std::set<Action> pressed;

 private:
  std::optional<Process> process_;
};

TEST_F(RealWindow, AStillPairIsProcessedOnceUnlessItIsRecorded) {
  for (const bool recording : {false, true}) {
    Words command{"env", "-C", path(), program(), "left0.png", "right0.png", "--json"};
    if (recording) command.insert(command.end(), {"--record", "still.mcap"});
    Process viewer(command);
    ASSERT_TRUE(
        eventually([&] { return !(window = find_window("Stereoscope .*kernels")).empty(); }));
    EXPECT_TRUE(comes_to_show({200, 200}, pictures[0](200, 200)));
    // The probe of the refresh takes many frames, in which a playing source gives many pairs.
    EXPECT_TRUE(title_comes_to_say(" Hz"));
    EXPECT_TRUE(title_comes_to_say(recording ? " fps" : "| still |"));
    viewer.signal(Signal::interrupt);
    const int delivered = result_of(viewer.wait())["pairs_delivered"];
    EXPECT_EQ(delivered > 1, recording) << delivered;
  }
}

TEST_F(RealWindow, EveryKeyAnswers) {
  start({"--engine", "cpu"});
  using enum Action;
  const std::vector<std::pair<Action, std::string>> script{
      {pause, "Paused"},
      {step_on, "Step on"},
      {step_back, "Step back"},
      {vsync, "Vsync off"},
      {interop, "needs no interop"},
      {demosaic, "on the CPU, directional demosaic"},
      {engine, ", directional"},
      {rectify, "no calibration"},
      {mosaic, "Raw mosaic"},
      {next_layout, "side-by-side-half"},
      {previous_layout, "side-by-side\n"},
      {swap_eyes, "swap on"},
      {mirror, "Mirror: left"},
      {farther, "+2 px"},
      {nearer, "+0 px"},
      {auto_white_balance, "balance on"},
      {reset_colour, "reset"},
      {pick_grey, "Click something"},
      {gamma, "sRGB"},
      {match_gain, "matching on"},
      {zoom_in, "Zoom 2"},
      {zoom_in, "Zoom 4"},
      {zoom_out, "Zoom 2"},
      {fit, "Fitted"},
      {probe, "probe on"},
      {guides, "lines: rows"},
      {zebras, "zebras on"},
      {peaking, "peaking on"},
      {panel, "Panel on"},
      {graphs, "Graphs on"},
      {help, "Help on"},
      {snapshot, "snapshot_000_left.png"},
      {save_settings, "stereoscope.toml"},
      {alignment, "error on"},
      {disparity, "Disparity on"},
      {depth_view, "Depth alone"},
      {correct, "--calib"},
      {save_correction, "--calib"},
      {save_recent, "--keep-last"},
      {record, "Recording\n"},
      {record, "Recording stopped"},
      {overlay, "Overlay off"},
      {full_screen, "screen on"},
      {full_screen, "screen off"}};
  for (const auto& [action, words] : script) press(action, words);
  for (const Binding& binding : bindings()) {
    if (binding.group != ActionGroup::cameras) continue;
    press(binding.action, "this source is not one");
  }
  EXPECT_EQ(leave().status, 0);
  EXPECT_EQ(pressed.size(), bindings().size());
  EXPECT_EQ(cv::imread(path("snapshot_000_right.png")).size(), eye);
  EXPECT_THAT(read_file(path("stereoscope.toml")),
              HasSubstr(R"(show = ["panel", "graphs", "probe", "zebras", "peaking", "mosaic"])"));
}

TEST_F(RealWindow, TabHidesAllOfTheOverlay) {
  start({"--show", "panel,graphs,probe,zebras,peaking,help", "--guides", "rows", "--window",
         "800x400"});
  EXPECT_TRUE(comes_to_show({795, 2}, {27, 22, 20}));
  press(Action::overlay);
  EXPECT_TRUE(comes_to_be(side_by_side()));
}

TEST_F(RealWindow, TheWheelZoomsAndADragPansBothEyes) {
  start({"--no-overlay"});
  xdotool({"mousemove", "100", "100", "click", "--repeat", "4", "--delay", "0", "4"});
  EXPECT_TRUE(comes_to_show({300, 180}, pictures[0](120, 150)));
  EXPECT_TRUE(comes_to_show({100, 100}, pictures[0](100, 100)));
  xdotool({"mousemove", "700", "300", "mousedown", "1", "mousemove", "620", "260", "mousemove",
           "540", "220", "mouseup", "1", "mousemove", "500", "50"});
  EXPECT_TRUE(comes_to_show({100, 100}, pictures[0](120, 140)));
  EXPECT_TRUE(comes_to_show({500, 100}, pictures[1](120, 140)));
  press(Action::fit);
  EXPECT_TRUE(comes_to_be(side_by_side()));
}

TEST_F(RealWindow, AClickedGreyBalancesBothEyes) {
  start({"--no-overlay"});
  press(Action::pick_grey);
  expect_notice({"mousemove", "120", "200", "click", "1"}, "White balance 1.5");
  EXPECT_TRUE(comes_to_show({120, 200}, {119, 120, 120}));
  EXPECT_TRUE(comes_to_show({520, 200}, {255, 120, 120}));
}

TEST_F(RealWindow, ThePauseButtonAndTheSeekBarTakeClicks) {
  start({"--window", "800x400"});
  expect_notice({"mousemove", "60", "360", "sleep", "0.3", "click", "1"}, "Paused");
  for (const auto& [x, pair] : {std::pair{"520", "2"}, {"350", "1"}}) {
    xdotool({"mousemove", x, "360", "sleep", "0.3", "click", "1"});
    EXPECT_TRUE(title_comes_to_say(std::string("paused at ") + pair));
  }
}

TEST_F(RealWindow, ThePanelsControlsChangeTheirOptions) {
  start({"--show", "panel", "--engine", "cpu", "--window", "800x760"});
  const auto click = [&](const char* x, const char* y) {
    xdotool({"mousemove", x, y, "sleep", "0.3", "click", "1", "sleep", "0.3"});
  };
  click("615", "581");  // Swap the eyes.
  click("760", "554");  // Convergence.
  click("650", "640");  // Black level.
  click("700", "360");  // Demosaic, and then the first in its list.
  expect_notice({"mousemove", "700", "388", "sleep", "0.3", "click", "1"}, "bilinear demosaic");
  click("700", "215");  // Flip, and then the second.
  expect_notice({"mousemove", "700", "264", "sleep", "0.3", "click", "1"}, "--flip horizontal");
  press(Action::save_settings, "stereoscope.toml");
  EXPECT_EQ(leave().status, 0);
  const Options saved = load_options(path("stereoscope.toml"));
  EXPECT_EQ(*saved.mode.demosaic, Demosaic::bilinear);
  EXPECT_EQ(get_option(saved, "flip"), "horizontal");
  EXPECT_GT(saved.colour.black, 0);
  EXPECT_TRUE(saved.view.presentation.swap_eyes);
  EXPECT_GT(saved.view.presentation.convergence, 0);
}

TEST_F(RealWindow, TheLeftEyeKeepsItsScreenRowsWhenAScaledWindowMoves) {
  start({"--layout", "rows", "--window", "301x301", "--no-overlay"});
  press(Action::pause);
  for (const int top : {7, 10}) {
    xdotool({"windowmove", window, "3", std::to_string(top)});
    EXPECT_TRUE(comes_to_show([&](const cv::Mat3b& shown) {
      int wrong = 0;
      for (int y = 0; y < shown.rows; ++y)
        wrong += shown(y, 150)[0] != ((top + y) % 2 == 0 ? 60 : 180) ? 1 : 0;
      return wrong == 0;
    })) << top;
  }
}

TEST_F(RealWindow, EachEyeCanHaveAWindowOrTakeTurns) {
  start({"--layout", "two-windows", "--window", "400x400", "--no-overlay"});
  const std::string second = find_window("Right eye");
  xdotool({"windowmove", second, "500", "0"});
  EXPECT_TRUE(comes_to_be(pictures[0]));
  EXPECT_TRUE(comes_to_be(pictures[1], second));
  press(Action::pause);
  press(Action::previous_layout, "wiggle");
  for (const std::size_t side : {1, 0, 1}) EXPECT_TRUE(comes_to_be(pictures.at(side)));
  EXPECT_EQ(find_window("Right eye"), "");
}

TEST_F(RealWindow, QuadBufferIsHadOrRefused) {
  const Outcome outcome = run_stereoscope(
      {path("left0.png"), path("right0.png"), "--layout", "quad-buffer", "--frames", "2"});
  EXPECT_EQ(
      outcome.status,
      Window({64, 64}, Window::Visibility::hidden, {.quad_buffer = true}).quad_buffered() ? 0 : 1);
  EXPECT_EQ(outcome.status == 1, contains(outcome.err, "offers no quad-buffered stereo"));
}

TEST_F(RealWindow, SavedSettingsGiveTheSamePicture) {
  const std::string odd_name = on_linux() ? "rig #1, \"Bob's\" \\ é.yml" : "rig #1, Bob's é.yml";
  write(odd_name,
        "M1: [400,0,200,0,400,200,0,0,1]\nD1: [-0.2,0,0,0,0]\nM2: [400,0,200,0,400,200,0,0,1]\nD2: "
        "[-0.2,0,0,0,0]\nR: [0,0,0.02]\nT: [-0.1,0,0]\n");
  write("stereoscope.toml", "mine");
  start({"--calib", odd_name, "--flip", "none,vertical", "--white-balance", "1.25,0.8", "--window",
         "500x300", "--screenshot", "first.png"});
  for (const Action action : {Action::next_layout, Action::mirror, Action::nearer, Action::gamma,
                              Action::match_gain, Action::overlay, Action::save_settings})
    press(action);
  EXPECT_EQ(leave().status, 0);
  EXPECT_EQ(read_file(path("stereoscope.toml")), "mine");
  const Outcome again = run_stereoscope({path("left0.png"), path("right0.png"), "--config",
                                         path("stereoscope_2.toml"), "--frames", "1",
                                         "--screenshot", path("second.png")});
  ASSERT_EQ(again.status, 0) << again.err;
  EXPECT_EQ(cv::norm(cv::imread(path("first.png")), cv::imread(path("second.png"))), 0);
}

TEST_F(RealWindow, AKeyCorrectsATurnedCameraAndAnotherSavesThat) {
  ASSERT_EQ(run_stereoscope({"export", "demo", "--frames", "1", "-o", path("level")}).status, 0);
  // The eyes are level, and this says that one looks 0.3 degrees down.
  const std::string lens = "[650,0,480,0,650,300,0,0,1]\n";
  write("rig.yml", "M1: " + lens + "M2: " + lens +
                       "D1: [0,0,0,0,0]\nD2: [0,0,0,0,0]\nR: [0.00524,0,0]\nT: [-0.1,0,0]\n");
  start({"--calib", "rig.yml", "--window", "640x200", "--fps", "2"},
        {"level/left*", "level/right*"});
  press(Action::pause);
  press(Action::alignment);
  EXPECT_TRUE(title_comes_to_say("vertical error 3."));
  press(Action::correct);
  EXPECT_TRUE(title_comes_to_say("vertical error 0.0"));
  press(Action::save_correction);
  EXPECT_TRUE(eventually([&] { return std::filesystem::exists(path("calibration_000.yml")); }));
  press(Action::correct);
  EXPECT_TRUE(title_comes_to_say("vertical error 3."));
  EXPECT_EQ(leave().status, 0);
  const auto check = [&](const std::string& rig) {
    return nlohmann::json::parse(
               run_stereoscope({"check", path("level/left*"), path("level/right*"), "--calib",
                                path(rig), "--json"})
                   .out)
        .at("vertical_error_px");
  };
  EXPECT_GT(check("rig.yml"), 3);
  EXPECT_LT(check("calibration_000.yml"), 0.15);
}

TEST_F(RealWindow, KeysRecordAndSaveTheLastSecondsWithTheColoursOnShow) {
  start({"--engine", "cpu", "--keep-last", "0.3", "--white-balance", "1.5,0.5"});
  press(Action::gamma);
  press(Action::record);
  const auto saved = [&](const std::string& prefix) {
    for (const auto& entry : std::filesystem::directory_iterator(path())) {
      if (entry.path().filename().string().starts_with(prefix)) return entry.path().string();
    }
    return std::string();
  };
  EXPECT_TRUE(title_comes_to_say("RECORDING"));
  EXPECT_TRUE(eventually([&] { return !saved("recording_").empty(); }));
  press(Action::snapshot);
  press(Action::save_recent);
  EXPECT_EQ(leave().status, 0);
  EXPECT_EQ(run_stereoscope({"info", saved("last_")}).status, 0);
  EXPECT_EQ(run_stereoscope({"export", saved("recording_"), "-o", path("replayed"), "--frames", "1",
                             "--engine", "cpu"})
                .status,
            0);
  EXPECT_EQ(cv::norm(cv::imread(path("replayed/right_000000.png")),
                     cv::imread(path("snapshot_000_right.png"))),
            0);
}

}  // namespace
}  // namespace stereoscope::test
