// Outputs lose nothing, and are what their names say.
#include <nlohmann/json.hpp>

#include "support/frames.hpp"
#include "support/testing.hpp"

namespace stereoscope::test {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

class OutputSafety : public testing::Test, public Folder {
 protected:
  std::string frames(int count) {
    const std::string frame = Samples::flat({{16, 16}}, 7, 7, 7).pgm();
    std::string all;
    for (int i = 0; i < count; ++i) all += frame;
    return write("f.pgm", all);
  }

  static int pairs_in(const std::string& recording) {
    return result_of(run_stereoscope({"info", recording, "--json"})).at("source").at("pairs");
  }
};

TEST_F(OutputSafety, ANameOfAnotherKindIsRefusedBeforeAnythingIsMade) {
  const std::string source = frames(1);
  for (Words words : {Words{"export", source, "-o", "x.avi"},
                      {"export", source, "-o", "x.TIF"},
                      {"export", source, "-o", "x.mcap"},
                      {"export", source, "-o", path("out"), "--stats", "x.csv"},
                      {"record", source, "-o", "x.mp4"},
                      {"maps", "--calib", path("rig.yml"), "-o", "x.yml"},
                      {source, "--record", "x.bag"},
                      {source, "--screenshot", "x.jpg"}}) {
    words.back() = path(words.back());
    const Outcome outcome = run_stereoscope(words);
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err,
                HasSubstr("cannot write a " + fs::path(words.back()).extension().string()));
  }
  EXPECT_EQ(std::distance(fs::directory_iterator(path()), {}), 1);
  for (const char* folder : {"take.2", "x.avi/"}) {
    EXPECT_EQ(run_stereoscope({"export", source, "--engine", "cpu", "-o", path(folder)}).status, 0);
    EXPECT_TRUE(fs::exists(fs::path(path(folder)) / "left_000000.png"));
  }
}

TEST_F(OutputSafety, OnlyOverwriteLetsAReportReplaceARecording) {
  const std::string source = frames(2);
  ASSERT_EQ(run_stereoscope({"record", source, "-o", path("take")}).status, 0);
  for (const char* option : {"--stats", "--trace", "--screenshot"}) {
    const Outcome outcome = run_stereoscope({source, "--frames", "1", option, path("take")});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("--overwrite"));
  }
  EXPECT_EQ(pairs_in(path("take")), 2);
  const Words exporting{"export", source, "--engine", "cpu", "--stats", path("take"), "-o"};
  for (const Words& rest : {Words{path("a"), "--overwrite"}, {path("b")}}) {
    Words words = exporting;
    words.insert(words.end(), rest.begin(), rest.end());
    ASSERT_EQ(run_stereoscope(words).status, 0);
    EXPECT_EQ(nlohmann::json::parse(read_file(path("take"))).at("folder"), rest[0]);
  }
}

TEST_F(OutputSafety, RecordSecondsPointsToDuration) {
  const Outcome outcome =
      run_stereoscope({"record", "demo", "--seconds", "1", "-o", path("a.mcap")});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("--duration"));
}

TEST_F(OutputSafety, AClosedTerminalEndsARecordingInOrder) {
  SKIP_FOR(needs_linux("SIGHUP"));
  Process recording({"env", "--default-signal=HUP", program(), "record", frames(3000), "--speed",
                     "1", "-o", path("a.mcap")});
  ASSERT_TRUE(eventually([&] { return fs::exists(path("a.mcap")); }));
  recording.signal(Signal::hang_up);
  recording.signal(Signal::hang_up);
  recording.wait();
  const Outcome outcome = run_stereoscope({"info", path("a.mcap")});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(outcome.err, "");
}

TEST_F(OutputSafety, AClosedLogNeitherEndsNorEntersARecording) {
  // The first has a pipe that nobody reads, and the second no standard descriptors at all.
  for (const char* script :
       {R"(mkfifo "$0"; exec 3<>"$0" 2>"$0" 3<&-; exec "$@")", R"(exec "$@" <&- >&- 2>&-)"}) {
    EXPECT_EQ(run({"sh", "-c", script, path("pipe"), program(), "record", frames(5), "-v",
                   "--depth", "8", "--overwrite", "-o", path("a.mcap")})
                  .status,
              0);
    EXPECT_EQ(pairs_in(path("a.mcap")), 5);
    EXPECT_THAT(read_file(path("a.mcap")), Not(HasSubstr("info: ")));
  }
}

}  // namespace
}  // namespace stereoscope::test
