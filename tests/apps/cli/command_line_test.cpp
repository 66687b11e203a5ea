// The program as people and their scripts run it.
#include <nlohmann/json.hpp>
#include <opencv2/imgcodecs.hpp>

#include "base/text.hpp"
#include "io/calib/load_calibration.hpp"
#include "support/frames.hpp"
#include "support/on_engine.hpp"
#include "support/rigs.hpp"
#include "support/screen.hpp"

namespace stereoscope::test {
namespace {

using nlohmann::json;
using Words = std::vector<std::string>;

class CommandLine : public testing::Test, public Folder {
 protected:
  /// Three orange frames for each eye; the right sensor's pattern differs.
  void SetUp() override {
    for (const auto& [name, pattern] :
         {std::pair{"left.raw", Pattern::rggb}, {"right.raw", Pattern::bggr}}) {
      const std::string frame = Samples::flat({{64, 48}, pattern}, 250, 120, 10).bytes();
      write(name, frame + frame + frame);
    }
  }

  Outcome on_pair(const std::string& command, const Words& options) {
    Words words{command,     "--size",         "64x48",          "--bayer",
                "rggb,bggr", path("left.raw"), path("right.raw")};
    words.insert(words.end(), options.begin(), options.end());
    return run_stereoscope(words);
  }

  static void expect_failure(const Outcome& outcome, int status, const std::string& words) {
    EXPECT_EQ(outcome.status, status) << words;
    EXPECT_THAT(outcome.err, AllOf(testing::StartsWith("error: "), HasSubstr(words)));
    EXPECT_EQ(std::ranges::count(outcome.err, '\n'), 1) << outcome.err;
    EXPECT_EQ(outcome.out, "");
  }
};

TEST_F(CommandLine, ExportWritesEveryPairWithEachEyesPattern) {
  EXPECT_EQ(result_of(on_pair("export", {"-o", path("out"), "--json"})).at("pairs_written"), 3);
  for (const char* name : {"out/left_000000.png", "out/right_000002.png"}) {
    EXPECT_EQ(cv::imread(path(name)).at<cv::Vec3b>(0, 0), cv::Vec3b(10, 120, 250));
  }
  EXPECT_EQ(
      on_pair("export", {"-o", path("deep"), "--depth", "16", "--frames", "1", "--rotate", "0,90"})
          .status,
      0);
  const cv::Mat deep = cv::imread(path("deep/right_000000.png"), cv::IMREAD_UNCHANGED);
  EXPECT_EQ(deep.size(), cv::Size(48, 64));
  EXPECT_EQ(deep.at<cv::Vec3w>(0, 0), cv::Vec3w(10 * 257, 120 * 257, 250 * 257));
  EXPECT_FALSE(std::filesystem::exists(path("deep/left_000001.png")));
}

TEST_F(CommandLine, ExportOverwritesOnlyWhenAsked) {
  write("out/right_000001.png", "mine");
  expect_failure(on_pair("export", {"-q", "-o", path("out")}), 1, "--overwrite");
  EXPECT_EQ(read_file(path("out/right_000001.png")), "mine");
  EXPECT_FALSE(std::filesystem::exists(path("out/left_000000.png")));
  EXPECT_EQ(on_pair("export", {"-o", path("out"), "--overwrite"}).status, 0);
  EXPECT_FALSE(cv::imread(path("out/right_000001.png")).empty());
}

TEST_F(CommandLine, ExportSaysWhatAnEarlierOneLeftBehind) {
  EXPECT_THAT(on_pair("export", {"-o", path("out")}).err, Not(HasSubstr("earlier")));
  EXPECT_THAT(on_pair("export", {"-o", path("out"), "--overwrite", "--frames", "1"}).err,
              AllOf(HasSubstr("4 pictures of an earlier export"), HasSubstr("left_000001.png")));
}

TEST_F(CommandLine, NoOutputReplacesAnInput) {
  const std::string rig = write("rig/stereo.yml", TestRig{}.opencv());
  const std::string frame = Samples::flat({{640, 480}}, 9, 9, 9).pgm();
  const std::string left = write("in/left_000000.png", frame);
  write("in/right_000000.png", frame);
  const Words pair{"export",  "-q",        path("in/left*"), path("in/right*"),
                   "--calib", path("rig"), "--overwrite"};
  for (const Words& outputs : {Words{"-o", path("in")},
                               {"-o", path("out"), "--stats", rig},
                               {"-o", path("out"), "--trace", left}}) {
    Words words = pair;
    words.insert(words.end(), outputs.begin(), outputs.end());
    expect_failure(run_stereoscope(words), 1, "is an input");
  }
  expect_failure(run_stereoscope({"maps", "--calib", path("rig"), "-o", rig, "--overwrite"}), 1,
                 "is an input");
  EXPECT_EQ(read_file(rig), TestRig{}.opencv());
  EXPECT_EQ(read_file(left), frame);
}

TEST_F(CommandLine, NoOutputReplacesAnotherOrTheSettings) {
  const std::string config = write("settings.toml", "fps = 5\n");
  const bool links = on_linux();
  if (links) std::filesystem::create_symlink("take", path("link"));
  for (const Words& words :
       {Words{"demo", "--record", path("take"), "--stats", path(links ? "link" : "TAKE")},
        {"demo", "--trace", path("take"), "--screenshot", path("./take")},
        {"export", "demo", "-o", path("a.mp4"), "--trace", path("a.mp4")},
        {"demo", "--config", config, "--stats", config}})
    expect_failure(run_stereoscope(words), 2, "both name");
  EXPECT_EQ(
      on_pair("export", {"-o", path("out"), "--stats", "/dev/null", "--trace", "/dev/null"}).status,
      0);
}

TEST_F(CommandLine, ExportKeepsASourceAmidAnEarlierExport) {
  const std::string frame = Samples::flat({{64, 48}}, 9, 9, 9).pgm();
  for (const char* name : {"left_000000.png", "left_000001.png", "right_000000.png"})
    write(std::string("out/") + name, frame);
  if (on_linux()) {
    std::filesystem::create_symlink(path("out/left_000001.png"), path("link.png"));
  } else {
    std::filesystem::create_hard_link(path("out/left_000001.png"), path("link.png"));
  }
  for (const std::string& source : {path("out/left_000001.png"), path("link.png")}) {
    expect_failure(run_stereoscope({"export", "-q", source, "-o", path("out"), "--overwrite"}), 1,
                   "left_000001.png is an input");
  }
}

TEST_F(CommandLine, AReportToAnOpenDescriptorFollowsWhatIsThere) {
  SKIP_FOR(needs_linux("descriptors"));
  const std::string frame = write("one.pgm", Samples::flat({{64, 48}}, 9, 9, 9).pgm());
  for (const char* name : {"/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"}) {
    ASSERT_EQ(run({"sh", "-c", R"({ echo earlier; "$@"; echo later; } >"$0")", path("log"),
                   program(), "export", frame, "-o", path("out"), "--overwrite", "--stats", name})
                  .status,
              0);
    EXPECT_THAT(read_file(path("log")),
                AllOf(testing::StartsWith("earlier\n{"), testing::EndsWith("}\nlater\n")))
        << name;
  }
}

TEST_F(CommandLine, AReportGoesThroughALinkOrToStandardOutput) {
  SKIP_FOR(needs_linux("symbolic links"));
  std::filesystem::create_symlink("real.json", path("link.json"));
  for (const bool target_exists : {false, true}) {
    if (target_exists) write("real.json", "old");
    EXPECT_EQ(result_of(on_pair("export", {"-o", path("out"), "--overwrite", "--trace",
                                           path("link.json"), "--stats", "/dev/stdout"}))
                  .at("pairs_written"),
              3);
    EXPECT_TRUE(std::filesystem::is_symlink(path("link.json")));
    EXPECT_TRUE(json::parse(read_file(path("real.json"))).contains("traceEvents"));
  }
}

TEST_F(CommandLine, OptionsThatCannotHoldAreRefused) {
  expect_failure(run_stereoscope({"info", path("left.raw"), "-q", "--size", "64x48", "--bits", "8",
                                  "--split", "side-by-side", "--bayer", "rggb,rgb"}),
                 2, "both or neither");
  expect_failure(on_pair("info", {"--lens-model", "double-sphere"}), 2, "pinhole, equidistant");
}

TEST_F(CommandLine, ViewLoopsAndWritesItsScreenshotStatsAndTrace) {
  SKIP_FOR(display_problem());
  const Outcome outcome =
      on_pair("view", {"--frames", "8", "--fps", "0", "--screenshot", path("shot.png"), "--stats",
                       path("stats.json"), "--trace", path("trace.json")});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const cv::Mat shot = cv::imread(path("shot.png"));
  for (const int x : {shot.cols / 4, shot.cols * 3 / 4})
    EXPECT_EQ(shot.at<cv::Vec3b>(shot.rows / 2, x), cv::Vec3b(10, 120, 250));
  const json stats = json::parse(read_file(path("stats.json")));
  EXPECT_EQ(stats.at("pairs_shown"), 8);
  EXPECT_EQ(stats.at("drops").at("superseded"), 0);
  EXPECT_EQ(stats.at("stages").at("kernels").at("right").at("count"), 8);
  EXPECT_GT(stats.at("stages").at("age").at("display").at("p50_ms"), 0);
  EXPECT_GT(json::parse(read_file(path("trace.json"))).at("traceEvents").size(), 8 * 6);
}

TEST_F(CommandLine, CtrlCEndsTheViewerWithItsFilesWritten) {
  SKIP_FOR(display_problem());
  Process viewer({program(), path("left.raw"), "--size", "64x48", "--stats", path("stats.json")});
  ASSERT_TRUE(eventually([&] { return !find_window("Stereoscope .*kernels").empty(); }));
  viewer.signal(Signal::interrupt);
  const Outcome outcome = viewer.wait();
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_TRUE(json::parse(read_file(path("stats.json"))).contains("pairs_shown"));
}

TEST_F(CommandLine, CtrlCWaitsForAReportThatIsSlowToWrite) {
  SKIP_FOR(display_problem());
  SKIP_FOR(needs_linux("named pipes"));
  make_fifo(path("slow"));
  Process viewer({program(), path("left.raw"), "--size", "64x48", "--stats", path("slow")});
  ASSERT_TRUE(eventually([&] { return !find_window("Stereoscope .*kernels").empty(); }));
  viewer.signal(Signal::interrupt);
  ASSERT_TRUE(eventually([&] { return contains(viewer.log(), "still writing"); }));
  EXPECT_TRUE(json::parse(run({"cat", path("slow")}).out).contains("pairs_shown"));
  EXPECT_EQ(viewer.wait().status, 0);
}

TEST_F(CommandLine, HistogramPrintsCsvOrBins) {
  EXPECT_THAT(on_pair("histogram", {"--frames", "1"}).out,
              testing::StartsWith("frame,eye,channel,peak,mean,clipped\n0,left,red,250,250.000,0."
                                  "000000\n0,left,green,120,120.000,0.000000\n"));
  const json frames = result_of(on_pair("histogram", {"--json"})).at("frames");
  EXPECT_EQ(frames.size(), 6);
  EXPECT_EQ(frames.at(5).at("channels").at("blue").at("bins").at(10), 32 * 24);
}

TEST_F(CommandLine, MapsWritesTablesThatMapsReadsBack) {
  const TestRig rig;
  const std::string sizeless = write("rig.yml", replaced(rig.opencv(), "image_", "other_"));
  expect_failure(run_stereoscope({"maps", "--calib", sizeless, "-o", path("maps.npz")}), 1,
                 "Give --size");
  expect_failure(run_stereoscope({"maps", "--calib", sizeless, "-o", sizeless}), 1, "is an input");
  EXPECT_EQ(
      run_stereoscope({"maps", "--calib", sizeless, "--size", "640x480", "-o", path("maps.npz")})
          .status,
      0);
  expect_failure(run_stereoscope({"maps", "--calib", sizeless, "-o", path("maps.npz")}), 1,
                 "--overwrite");
  EXPECT_LT(
      distance(load_calibration({.maps = {path("maps.npz")}}, {}).tables, rig.opencv_tables()),
      0.01);
  expect_failure(on_pair("export", {"--maps", path("maps.npz"), "-o", path("out")}), 1,
                 "640x480, and these are 64x48");
}

TEST_F(CommandLine, InfoSaysWhatWasUnderstood) {
  EXPECT_EQ(result_of(on_pair("info", {"--json"})).at("source").at("right").at("pattern"), "bggr");
  const std::string file = write("rig.yml", TestRig{}.kalibr());
  const json calibration =
      result_of(run_stereoscope({"info", "--json", "--calib", file})).at("calibration");
  EXPECT_EQ(calibration.at("format"), "Kalibr");
  EXPECT_EQ(result_of(run_stereoscope({"info", "--json", file})).at("calibration"), calibration);
  EXPECT_NEAR(calibration.at("baseline"), 0.12, 1e-4);
  EXPECT_NEAR(calibration.at("left").at("valid_share"), 1, 0.01);
  EXPECT_THAT(
      run_stereoscope({"info", "--calib", file}).out,
      AllOf(HasSubstr("model: pinhole"), HasSubstr("cam1/T_cn_cnm1"), HasSubstr("field of view")));
  EXPECT_EQ(result_of(run_stereoscope({"info", "--json"}))
                .at("machine")
                .at("engines")
                .at("cpu")
                .at("available"),
            true);
}

TEST_F(CommandLine, AnyFolderNameStaysTextInJson) {
  SKIP_FOR(needs_linux("freedom in names"));
  const std::string folder = path("say \"hi\"\\\n");
  EXPECT_EQ(result_of(on_pair("export", {"--json", "-o", folder})).at("folder"), folder);
  EXPECT_EQ(result_of(on_pair("export", {"--json", "-o", path("latin \xE9")})).at("folder"),
            path("latin \uFFFD"));
}

TEST_F(CommandLine, AConfigFileFillsInWhatTheCommandLineLeavesOut) {
  const std::string config =
      write("rig.toml",
            "\xEF\xBB\xBF# the rig\r\nsize = \"32x48\"\r\nbits = 16 # deep\r\nbayer = [\"grbg\", "
            "\"gbrg\"]\r\nvsync = \"off\"\r\njson = true\r\n");
  const json source = result_of(run_stereoscope({"info", "--config", config, "--bits", "8",
                                                 path("left.raw"), path("right.raw")}))
                          .at("source");
  EXPECT_EQ(source.at("pairs"), 6);
  EXPECT_EQ(source.at("right").at("pattern"), "gbrg");
  expect_failure(run_stereoscope({"info", "--config", write("typo.toml", "bayr = \"rggb\"\n")}), 2,
                 "'bayr' is not an option");
}

TEST_F(CommandLine, BadInputGetsOneLineAndStatusOne) {
  expect_failure(run_stereoscope({path("absent.raw")}), 1, "absent.raw");
  expect_failure(run_stereoscope({path("left.raw"), "--size", "100x100"}), 1, "do not divide");
  expect_failure(on_pair("view", {"--calib", path("absent.yml")}), 1, "absent.yml");
  expect_failure(run({"env", "-u", "DISPLAY", "-u", "WAYLAND_DISPLAY", program(), "demo"}), 1,
                 "there is no display");
  expect_failure(run({"env", "-u", "DISPLAY", program(), "export", "demo", "--engine", "gl", "-o",
                      path("out")}),
                 1, "there is no display");
  expect_failure(run({"env", "CUDA_VISIBLE_DEVICES=", program(), "export", "demo", "--engine",
                      "cuda", "-o", path("out")}),
                 1, "the cuda engine cannot run");
}

TEST_F(CommandLine, BadUsageGetsOneLineAndStatusTwo) {
  expect_failure(run_stereoscope({}), 2, "stereoscope demo");
  expect_failure(run_stereoscope({"demo", "--bayer", "rg"}), 2, "rggb, grbg");
  expect_failure(run_stereoscope({"demo", "--size", "640"}), 2, "640x480");
  expect_failure(run_stereoscope({"demo", "--frames", "-1"}), 2, "--frames");
  expect_failure(run_stereoscope({"demo", "--colour"}), 2, "--colour");
  expect_failure(run_stereoscope({"a.pgm", "b.pgm", "c.pgm"}), 2, "Quote a glob");
  expect_failure(run_stereoscope({"export", "demo"}), 2, "-o DIR");
  EXPECT_THAT(run_stereoscope({"maps", "--help"}).out,
              AllOf(HasSubstr("--calib"), Not(HasSubstr("--vsync"))));
}

TEST_F(CommandLine, EveryBenchSuiteRunsAndChecksItsOutput) {
  SKIP_FOR(display_problem());
  const auto names = [](const Words& options) {
    Words words{"bench", "--json", "--size", "192x128", "--seconds", "0.02"};
    words.insert(words.end(), options.begin(), options.end());
    const json result = result_of(run_stereoscope(words));
    Words found;
    for (const json& row : result.at("rows")) found.push_back(row.at("name"));
    EXPECT_EQ(result.at("rows").at(0).at("size"), "192x128");
    return found;
  };
  EXPECT_THAT(names({}),
              testing::IsSupersetOf({"floor", "paced/floor", "gl/none/malvar", "paced/gl/none/best",
                                     "cpu/none/bilinear", "kernels/cpu/malvar",
                                     "kernels/opencv-cpu/bilinear"}));
  EXPECT_THAT(names({"--rows", "cpu/none/dir"}),
              ElementsAre("cpu/none/directional", "paced/cpu/none/directional",
                          "colour/cpu/none/directional"));
  EXPECT_THAT(names({"--suite", "histogram"}), testing::Contains("batch/77"));
  EXPECT_THAT(names({"--suite", "memory", "--frames", "10"}), testing::SizeIs(4));
  EXPECT_THAT(names({"--suite", "pacing", "--engine", "cpu"}),
              testing::IsSupersetOf({"classic/200fps", "cpu/59.94fps"}));
}

}  // namespace
}  // namespace stereoscope::test
