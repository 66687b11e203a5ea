// The texture never freezes: each pair carries its number in its pixels, and every frame drawn is
// read back from the window while real key presses switch modes.
#include "view/viewer.hpp"

#include <map>
#include <set>

#include "capture/player.hpp"
#include "core/text.hpp"
#include "support/on_engine.hpp"

namespace stereoscope::test {
namespace {

constexpr Size eye_size{336, 64};
constexpr int code_bits = 21;

/// The pair's number, and in the lowest bit the eye's.
std::size_t code_of(std::size_t pair, std::size_t eye) { return 2 * pair + eye; }

class CountingCamera final : public PairReader {
 public:
  CountingCamera() {
    for (std::size_t eye = 0; eye < max_eyes; ++eye) info_.add_eye({{eye_size, Pattern::rggb}});
    info_.pairs = 1 << (code_bits - 1);
  }

  [[nodiscard]] const SourceInfo& info() const override { return info_; }

 private:
  void fill(std::size_t index, std::uint8_t* buffer) override {
    for (std::size_t eye = 0; eye < max_eyes; ++eye) {
      for (std::size_t i = 0; i < eye_size.area(); ++i) {
        const std::size_t bit = i % eye_size.width * code_bits / eye_size.width;
        buffer[info_.eyes[eye].offset + i] = (code_of(index, eye) >> bit & 1) != 0 ? 230 : 20;
      }
    }
  }

  SourceInfo info_;
};

/// The code on one side of the picture; 0 if its top and bottom disagree.
std::size_t read_code(const Image& picture, int side) {
  std::array<std::size_t, 2> codes{};
  for (int bit = 0; bit < code_bits; ++bit) {
    const int x = side * eye_size.width + (2 * bit + 1) * eye_size.width / (2 * code_bits);
    codes[0] |= static_cast<std::size_t>(picture.at(x, 4, 1) > 128) << bit;
    codes[1] |= static_cast<std::size_t>(picture.at(x, eye_size.height - 5, 1) > 128) << bit;
  }
  return codes[0] == codes[1] ? codes[0] : 0;
}

void press(const std::string& key) { EXPECT_EQ(run({"xdotool", "key", key}).status, 0); }

class Viewing : public OnEngine {
 protected:
  void SetUp() override {
    SKIP_FOR(display_problem());
    OnEngine::SetUp();
    if (IsSkipped()) return;
    RemapTable shifted = identity_table(eye_size);
    for (float& x : shifted.x) x += 1.5F;
    const EyeSetup eye{camera_.info().eyes[0].format, {}, shifted};
    pipeline_.emplace(PipelineSetup{.eyes = {eye, eye},
                                    .buffer_bytes = camera_.info().buffer_bytes,
                                    .destination = Destination::textures,
                                    .has_gl_context = true},
                      ModeRequest{GetParam()});
  }

  [[nodiscard]] std::unique_ptr<Window> open_window() const override {
    return std::make_unique<Window>(Size{2 * eye_size.width, eye_size.height},
                                    Window::Visibility::shown);
  }

  /// Shows `pairs` pairs in each state, pressing a key between states. Gives the states seen.
  std::set<std::string> show(const std::vector<std::string>& keys, std::size_t pairs, Vsync vsync) {
    constexpr std::size_t patience = 3000;
    Player player(camera_, {.limit = (keys.size() + 1) * pairs + patience});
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
    viewer.emplace(window(), pipeline(), player, ViewSettings{.vsync = vsync, .overlay = false},
                   ViewHooks{check_frame});
    viewer->run({});
    EXPECT_LT(next_pair, (keys.size() + 1) * pairs + patience) << "a key did nothing in " << state;
    for (const std::string& each : seen) std::cout << pairs << " pairs right in " << each << '\n';
    return seen;
  }

  StereoPipeline& pipeline() { return *pipeline_; }
  PairReader& camera() { return camera_; }

 private:
  CountingCamera camera_;
  std::optional<StereoPipeline> pipeline_;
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
  for (const EngineKind other : all_values<EngineKind>()) {
    if (other != GetParam() && pipeline().machine().problem_with(other).empty())
      keys.emplace_back("e");
  }
  EXPECT_EQ(show(keys, 10, Vsync::off).size(), keys.size() + 1);
}

TEST_P(Viewing, PausesStepsAndSwapsEyes) {
  Player player(camera(), {.limit = 1000});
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
  viewer.emplace(window(), pipeline(), player, ViewSettings{.vsync = Vsync::off, .overlay = false},
                 ViewHooks{direct});
  viewer->run(stop.get_token());
  EXPECT_THAT(shown, ElementsAre(0, 1, 2, 1));
  EXPECT_TRUE(player.paused());
  viewer->perform(Action::swap_eyes);
  EXPECT_EQ(read_code(viewer->screenshot(), 0), code_of(1, 1));
  EXPECT_THAT(viewer->title(), HasSubstr(to_string(pipeline().mode())));
}

INSTANTIATE_TEST_SUITE_P(, Viewing, every_engine(), testing::PrintToStringParamName());

}  // namespace
}  // namespace stereoscope::test
