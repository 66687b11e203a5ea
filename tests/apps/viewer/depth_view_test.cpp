// Depth in a window, on a near wall above a far one.
#include <opencv2/imgcodecs.hpp>

#include "apps/viewer/viewer.hpp"
#include "base/text.hpp"
#include "support/on_engine.hpp"
#include "support/screen.hpp"
#include "support/walls.hpp"

namespace stereoscope::test {
namespace {

class DepthViews : public OnEngine, public Folder {
 protected:
  void SetUp() override {
    SKIP_FOR(display_problem());
    OnEngine::SetUp();
    // The walls are 1 and 3 m away in the first pair, and 2 and 3 m in the second.
    for (const int pair : {0, 1}) {
      for (const std::size_t eye : {0, 1}) {
        const cv::Mat1b picture = wall_pair(10).at(eye);
        wall_pair(30 / (pair + 1)).at(eye).rowRange(0, 100).copyTo(picture.rowRange(0, 100));
        cv::imwrite(path(fmt::format("{}{}.png", eye_name(eye), pair)), picture);
      }
    }
  }

  void TearDown() override {
    viewer.reset();
    capture.reset();
  }

  [[nodiscard]] std::unique_ptr<Window> open_window() const override {
    const Size bars = Overlay::margin({}, max_eyes, false, 0.5);
    return std::make_unique<Window>(Size{640, 200 + bars.height}, Window::Visibility::shown,
                                    Window::Hints{.exact_size = true});
  }

  /// Paused at the first pair.
  void open(std::vector<std::string> words, bool calibrated = true) {
    if (calibrated)
      words.insert(words.end(), {"--calib", write("rig.yml", wall_rig({0.1, 0})), "--unit=m"});
    words.insert(words.end(), {"--vsync=off", "--fps=0.01", "--ui-scale=0.5"});
    Options options = parse_options(words, {path("left*"), path("right*")});
    options.mode.engine = GetParam();
    TearDown();
    capture.emplace(std::make_unique<CaptureCore>(
        options, CaptureSetup{.destination = Destination::textures, .real_time = true}));
    capture->core().prepare(true);
    viewer.emplace(window(), *capture, ViewHooks{.after_present = [this] {
                     if (wanted_()) stop_.request_stop();
                   }});
    ASSERT_TRUE(
        run_until([&] { return !labels().scale.empty() || note().starts_with("No depth"); }));
    viewer->perform(Action::pause);
  }

  bool run_until(std::function<bool()> wanted) {
    wanted_ = std::move(wanted);
    stop_ = {};
    const std::jthread watch([this](const std::stop_token& done) {
      eventually([&] { return done.stop_requested(); });
      stop_.request_stop();
    });
    viewer->run(stop_.get_token());
    return wanted_();
  }

  const DepthLabels& labels() { return viewer->depth_labels(); }
  std::string note() { return join(labels().notes, "\n"); }

  static void point_at(int x, int y, const std::vector<std::string>& then = {}) {
    std::vector<std::string> words{"mousemove", "--window", find_window(), std::to_string(x),
                                   std::to_string(y)};
    words.insert(words.end(), then.begin(), then.end());
    xdotool(words);
  }
  /// The figure in the label beside the pointer, once it is at this pixel.
  double distance_at(Point pixel) {
    EXPECT_TRUE(run_until([&] { return labels().pointed_at == pixel; }));
    const std::string& text = labels().distance;
    return std::stod(text.substr(text.find(' '))) * (contains(text, " mm") ? 0.001 : 1);
  }

  /// Red less blue: above 0 where the colours say near, below for far, and 0 on the grey pictures.
  static int warmth(const Image& shown, int x, int y) {
    return shown.at(x, y, 0) - shown.at(x, y, 2);
  }
  void expect_colours_at(int x, int other_x) {
    const Image shown = viewer->screenshot();
    EXPECT_GT(warmth(shown, x, 70), 60);
    EXPECT_LT(warmth(shown, x, 150), -60);
    EXPECT_EQ(warmth(shown, other_x, 70), 0);
  }

  std::optional<StereoCapture> capture;
  std::optional<Viewer> viewer;

 private:
  std::function<bool()> wanted_;
  std::stop_source stop_;
};

TEST_P(DepthViews, ColourTheLeftEyeWhereverItIs) {
  for (const char* interop : {"--interop=auto", "--interop=host"}) {
    open({"--show=disparity", interop});
    expect_colours_at(160, 480);
  }
  EXPECT_EQ(note(), "");
  EXPECT_NEAR(std::stod(labels().scale.front()), 3, 0.15);
  viewer->perform(Action::swap_eyes);
  expect_colours_at(480, 160);
  viewer->perform(Action::depth_view);
  expect_colours_at(480, 160);
  viewer->perform(Action::disparity);
  EXPECT_EQ(warmth(viewer->screenshot(), 480, 70), 0);
}

TEST_P(DepthViews, BringTheirOwnPictureWhereTheRectifiedOneIsNotShown) {
  for (const char* option : {"--no-rectify", "--show=mosaic", "--layout=right"}) {
    SCOPED_TRACE(option);
    open({"--show=disparity", option});
    expect_colours_at(200, 600);
    EXPECT_THAT(note(), HasSubstr("rectified left picture"));
  }
}

TEST_P(DepthViews, MeasureUnderThePointerAndBetweenClicks) {
  open({"--show=depth"});
  point_at(100, 50, {"click", "1"});
  EXPECT_NEAR(distance_at({100, 50}), cv::norm(cv::Vec3d(-60, -50, 300)) / 300, 0.02);
  EXPECT_THAT(labels().distance, HasSubstr("±"));
  point_at(220, 50, {"click", "1"});
  ASSERT_TRUE(run_until([&] { return !labels().length.empty(); }));
  EXPECT_NEAR(std::stod(labels().length), 400, 8);
  EXPECT_THAT(labels().length, AllOf(HasSubstr("±"), HasSubstr(" mm")));

  // The next pair's colours are never drawn on this one without a word.
  viewer->perform(Action::step_on);
  ASSERT_TRUE(run_until([&] { return contains(note(), "Depth of pair 0. Pair 1"); }));
  ASSERT_TRUE(run_until([&] { return note().empty(); }));
  EXPECT_NEAR(std::stod(labels().length), 800, 25);

  Options options = capture->options();
  options.calibration.calib = {write("wider.yml", wall_rig({0.2, 0}))};
  capture->set_options(options);
  viewer->perform(Action::zoom_in);
  point_at(160, 40);
  EXPECT_NEAR(distance_at({160, 70}), 4, 0.12);
  EXPECT_EQ(labels().length, "");
}

TEST_P(DepthViews, TheCloudTurnsWithTheMouse) {
  open({"--show=cloud"});
  const auto left_half = [&] {
    Image shown = viewer->screenshot();
    return cv::Mat(200, 640, CV_8UC4, shown.bytes.data())({0, 0, 320, 180}).clone();
  };
  const cv::Mat before = left_half();
  EXPECT_GT(cv::mean(before)[1], 10);
  point_at(100, 100, {"mousedown", "1", "mousemove_relative", "40", "0", "mouseup", "1"});
  EXPECT_TRUE(run_until([&] { return cv::norm(left_half(), before, cv::NORM_L1) > 1e5; }));
  EXPECT_EQ(viewer->settings().presentation, Presentation{});
}

TEST_P(DepthViews, SayWhatTheyCannotKnow) {
  open({"--show=disparity"}, false);
  EXPECT_THAT(labels().scale.back(), HasSubstr(" px"));
  open({"--show=disparity", "--flip=horizontal"});
  EXPECT_THAT(note(), AllOf(HasSubstr("No depth"), HasSubstr("exchanged")));
}

INSTANTIATE_TEST_SUITE_P(, DepthViews, every_engine(), testing::PrintToStringParamName());

}  // namespace
}  // namespace stereoscope::test
