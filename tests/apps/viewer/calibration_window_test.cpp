// `calibrate` on the demo's board, whose true rig is known.
#include <nlohmann/json.hpp>

#include "base/optional_parts.hpp"
#include "base/text.hpp"
#include "support/on_engine.hpp"
#include "support/screen.hpp"

namespace stereoscope::test {
namespace {

class DemoCalibration : public testing::Test, public Folder {
 protected:
  void SetUp() override { SKIP_FOR(why_missing(OptionalPart::ceres)); }

  [[nodiscard]] std::vector<std::string> command(const std::string& source,
                                                 const std::string& output) const {
    return {program(),        "calibrate", source,       "--board",
            "chess:7x5:35mm", "-o",        path(output), "--json"};
  }

  static void expect_true_rig(const nlohmann::json& verdict) {
    EXPECT_EQ(verdict.at("verdict"), "good");
    EXPECT_LT(verdict.at("row_error_px"), 0.05);
    EXPECT_NEAR(verdict.at("baseline_m").at("value"), 0.12, 1e-4);
    EXPECT_NEAR(verdict.at("eyes").at(0).at("focal_length_px").at("value"), 640, 0.5);
    EXPECT_NEAR(verdict.at("eyes").at(1).at("focal_length_px").at("value"), 646, 0.5);
  }

  void open_window(const std::vector<std::string>& options) {
    std::vector<std::string> words = command("demo", "rig.yml");
    words.insert(words.end(), {"-v", "--window", "800x300"});
    words.insert(words.end(), options.begin(), options.end());
    process.emplace(words);
    ASSERT_TRUE(eventually([&] { return !(window = find_window("Stereoscope .*fps")).empty(); }))
        << process->log();
    xdotool({"windowfocus", window});
  }

  /// Looks on from the last words that were found.
  bool comes_to_log(const std::string& words) {
    return eventually([&] {
      const std::size_t found = process->log().find(words, read);
      if (found != std::string::npos) read = found + words.size();
      return found != std::string::npos;
    });
  }

  std::optional<Process> process;
  std::string window;
  std::size_t read = 0;
};

TEST_F(DemoCalibration, NeedsNoDisplay) {
  SKIP_FOR(needs_linux("way to have no display"));
  std::vector<std::string> words = command("demo", "rig.yml");
  words.insert(words.begin(), {"env", "-u", "DISPLAY", "-u", "WAYLAND_DISPLAY"});
  expect_true_rig(result_of(run(words)));
}

TEST_F(DemoCalibration, TheWindowTakesViewsFitsThemAndShowsTheResult) {
  SKIP_FOR(display_problem());
  write("rig_views", "someone's file");
  open_window({"--fps", "45"});
  for (int view = 1; view <= 12; ++view)
    ASSERT_TRUE(comes_to_log(fmt::format("took view {}\n", view))) << process->log();
  // The guide decides when it has enough. A busy machine misses poses, and needs another round.
  const std::string done = "showing the frames rectified";
  ASSERT_TRUE(comes_to_log(done) || comes_to_log(done) || comes_to_log(done)) << process->log();
  EXPECT_TRUE(eventually([&] { return !find_window("Stereoscope.*rectified").empty(); }));
  xdotool({"key", "Escape"});
  const nlohmann::json live = result_of(process->wait());
  expect_true_rig(live);
  EXPECT_EQ(read_file(path("rig_views")), "someone's file");
  const nlohmann::json again = result_of(run(command(path("rig_views_2"), "again.yml")));
  EXPECT_EQ(again.at("views"), live.at("views"));
  EXPECT_EQ(again.at("eyes"), live.at("eyes"));
}

TEST_F(DemoCalibration, KeysTakeAndUndoAndTooFewViewsAreRefusedAndKept) {
  SKIP_FOR(display_problem());
  open_window({"--fps", "10"});
  ASSERT_TRUE(comes_to_log("took view 1\n"));
  xdotool({"key", "space", "Return", "Return", "BackSpace", "ctrl+Return"});
  ASSERT_TRUE(comes_to_log("removed view")) << process->log();
  ASSERT_TRUE(comes_to_log("views is refused")) << process->log();
  process->signal(Signal::interrupt);
  const Outcome outcome = process->wait();
  EXPECT_EQ(outcome.status, 3);
  const nlohmann::json verdict = nlohmann::json::parse(outcome.out);
  EXPECT_EQ(verdict.at("findings").at(0).at("code"), "too-few-views");
  EXPECT_FALSE(std::filesystem::exists(path("rig.yml")));
  EXPECT_GE(verdict.at("views"), 2);
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(path("rig_views/right")), {}),
            verdict.at("views"));
}

}  // namespace
}  // namespace stereoscope::test
