// The texture never freezes: each pair carries its number in its pixels, and every frame drawn is
// read back from the window while real key presses switch modes.
#include "apps/viewer/viewer.hpp"

#include <map>
#include <set>

#include "apps/viewer/words.hpp"
#include "base/text.hpp"
#include "source/player.hpp"
#include "support/counting.hpp"
#include "support/on_engine.hpp"
#include "support/screen.hpp"

namespace stereoscope::test {
namespace {

void press(const std::string& key) {
  // With no window manager, Wine's window does not get the focus by itself.
  if (!on_linux()) xdotool({"windowfocus", find_window("Stereoscope")});
  EXPECT_EQ(run({"xdotool", "key", key}).status, 0);
}

class Viewing : public OnEngine {
 protected:
  void SetUp() override {
    SKIP_FOR(display_problem());
    OnEngine::SetUp();
  }

  [[nodiscard]] std::unique_ptr<Window> open_window() const override {
    return std::make_unique<Window>(Size{2 * eye_size.width, eye_size.height},
                                    Window::Visibility::shown);
  }

  /// Shows `pairs` pairs in each state, pressing a key between states. Gives the states seen.
  std::set<std::string> show(const std::vector<std::string>& keys, std::size_t pairs, Vsync vsync) {
    constexpr std::size_t patience = 3000;
    StereoCapture& capture = open((keys.size() + 1) * pairs + patience, vsync);
    std::optional<Viewer> viewer;
    std::set<std::string> seen;
    std::string state;
    std::size_t in_state = 0;
    std::size_t next_pair = 0;
    auto key = keys.begin();
    const auto check_frame = [&] {
      if (!pipeline().current_pair() || HasFailure()) return;
      const std::size_t index = pipeline().current_pair()->index;
      const Image picture = gl::read_framebuffer(window().size());
      const std::string now = fmt::format("{} {} vsync {}", to_string(pipeline().mode()),
                                          pipeline().mode().rectify ? "rectified" : "raw",
                                          name_of(viewer->settings().vsync));
      if (std::exchange(state, now) != now) in_state = 0;
      EXPECT_EQ(read_code(picture, 0), code_of(index, 0)) << state;
      EXPECT_EQ(read_code(picture, 1), code_of(index, 1)) << state;
      if (index + 1 == next_pair) return;
      EXPECT_EQ(index, next_pair++);
      if (++in_state != pairs) return;
      seen.insert(state);
      press(key == keys.end() ? "Escape" : *key++);
    };
    viewer.emplace(window(), capture, ViewHooks{check_frame});
    viewer->run({});
    EXPECT_LT(next_pair, (keys.size() + 1) * pairs + patience) << "a key did nothing in " << state;
    for (const std::string& each : seen) std::cout << pairs << " pairs right in " << each << '\n';
    return seen;
  }

  StereoCapture& open(std::size_t pairs, Vsync vsync) {
    return capture_.emplace(
        window_capture(camera_, {.limit = pairs},
                       {.mode = {GetParam()}, .view = {.vsync = vsync, .overlay = false}}));
  }
  StereoPipeline& pipeline() { return capture_->core().pipeline(); }

 private:
  CountingCamera camera_;
  std::optional<StereoCapture> capture_;
};

TEST_P(Viewing, CountersAdvanceInEveryInteropAndVsync) {
  const std::size_t vsyncs = window().supports(Vsync::adaptive) ? 3 : 2;
  const std::size_t interops = uses_cuda(GetParam()) ? count_of<Interop> : 1;
  std::vector<std::string> keys;
  for (std::size_t state = 1; state < vsyncs * interops; ++state)
    keys.emplace_back(state % vsyncs == 0 ? "i" : "v");
  const std::size_t pairs =
      parse_number<std::size_t>(setting("STEREOSCOPE_PAIRS_PER_MODE")).value_or(35);
  EXPECT_EQ(show(keys, pairs, Vsync::on).size(), vsyncs * interops);
}

TEST_P(Viewing, CountersAdvanceAcrossEngineDemosaicAndRectification) {
  std::vector<std::string> keys{"d", "r"};
  // On to bilinear, which every engine has.
  if (offers(GetParam(), Demosaic::directional)) keys.insert(keys.end(), {"d", "d"});
  for (const EngineKind other : all_values<EngineKind>()) {
    if (other != GetParam() && Machine::probe(true).problem_with(other).empty())
      keys.emplace_back("e");
  }
  EXPECT_EQ(show(keys, 10, Vsync::off).size(), keys.size() + 1);
}

TEST_P(Viewing, PausesStepsAndSwapsEyes) {
  StereoCapture& capture = open(1000, Vsync::off);
  std::stop_source stop;
  std::optional<Viewer> viewer;
  std::vector<std::size_t> shown;
  const std::map<std::size_t, Action> script{
      {1, Action::step_on}, {2, Action::step_on}, {3, Action::step_back}};
  const auto direct = [&] {
    if (!pipeline().current_pair() ||
        (!shown.empty() && shown.back() == pipeline().current_pair()->index))
      return;
    shown.push_back(pipeline().current_pair()->index);
    script.contains(shown.size()) ? viewer->perform(script.at(shown.size()))
                                  : static_cast<void>(stop.request_stop());
  };
  viewer.emplace(window(), capture, ViewHooks{direct});
  viewer->run(stop.get_token());
  EXPECT_THAT(shown, ElementsAre(0, 1, 2, 1));
  EXPECT_TRUE(capture.core().source().paused());
  viewer->perform(Action::swap_eyes);
  EXPECT_EQ(read_code(viewer->screenshot(), 0), code_of(1, 1));
  EXPECT_THAT(viewer->title(), HasSubstr(describe_mode(pipeline().mode())));
}

INSTANTIATE_TEST_SUITE_P(, Viewing, every_engine(), testing::PrintToStringParamName());

}  // namespace
}  // namespace stereoscope::test
