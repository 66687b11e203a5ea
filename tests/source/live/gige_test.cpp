// GigE Vision over real sockets, against Aravis's fake cameras. Those bind a broadcast address, so
// these tests run only where loopback is the only network: see tests/in-private-network.
#include <arv.h>

#include <nlohmann/json.hpp>
#include <opencv2/imgcodecs.hpp>
#include <thread>

#include "base/text.hpp"
#include "source/live/live_source.hpp"
#include "support/frames.hpp"
#include "support/on_engine.hpp"
#include "support/screen.hpp"

namespace stereoscope::test {
namespace {

using nlohmann::json;
using Words = std::vector<std::string>;

constexpr const char* fake_camera = "arv-fake-gv-camera-0.8";

std::string network_problem() {
  if (setting("STEREOSCOPE_PRIVATE_NETWORK").empty() ||
      split(run({"ip", "-oneline", "link"}).out, "\n").size() != 1)
    return "this needs tests/in-private-network, and the right to make a network namespace";
  return run({"sh", "-c", "command -v \"$0\"", fake_camera}).status == 0
             ? ""
             : "aravis-tools is not installed";
}

class GigE : public testing::Test, public Folder {
 protected:
  void SetUp() override { SKIP_FOR(network_problem()); }

  void power_on(std::size_t eye, int lost_in_a_thousand = 0) {
    cameras_.at(eye).emplace(Words{fake_camera, "-i", address(eye), "-s",
                                   std::string(eye_name(eye)), "-r",
                                   std::to_string(lost_in_a_thousand)});
    ASSERT_TRUE(eventually([&] {
      return run_stereoscope({"info", "aravis:" + address(eye)}).status == 0;
    }));
  }
  void power_off(std::size_t eye) { cameras_.at(eye).reset(); }
  void power_on_both(int lost_in_a_thousand = 0) {
    for (const std::size_t eye : {0, 1}) power_on(eye, lost_in_a_thousand);
  }

  static std::string address(std::size_t eye) { return fmt::format("127.0.0.{}", eye + 1); }

  static Words on_pair(const std::string& command, const Words& options) {
    Words words{"timeout",          "--foreground",     "120",   program(), command,
                "aravis:127.0.0.1", "aravis:127.0.0.2", "--json"};
    words.insert(words.end(), options.begin(), options.end());
    return words;
  }

 private:
  std::array<std::optional<Process>, 2> cameras_;
};

TEST_F(GigE, ListFindsThemAndASerialOpensOne) {
  power_on_both();
  const json cameras = result_of(run_stereoscope({"list", "--json"})).at("cameras");
  ASSERT_EQ(cameras.size(), 2);
  EXPECT_THAT(cameras.dump(),
              AllOf(HasSubstr("aravis:left"), HasSubstr("aravis:right"), HasSubstr("BayerRG8")));
  EXPECT_THAT(result_of(run_stereoscope({"info", "--json", "aravis:right"}))
                  .at("cameras")
                  .at("left")
                  .at("name"),
              testing::Eq("Aravis Fake right"));
}

TEST_F(GigE, SettingsReachBothEyesAndAreReadBack) {
  power_on_both();
  const json result = result_of(run(on_pair(
      "info", {"--exposure", "2500", "--gain", "3", "--fps", "40", "--region", "320x200+16+8",
               "--pixel-format", "bayer_grbg8", "--set", "TestBoolean=on"})));
  for (const char* eye : {"left", "right"}) {
    json camera = result.at("cameras").at(eye);
    camera.erase("name");
    camera.erase("pixel_formats");
    EXPECT_EQ(
        camera,
        json::parse(
            R"({"pixel_format": "BayerGR8", "region": "320x200+16+8", "exposure_us": 2500, "gain": 3, "fps": 40, "trigger": "free", "features": {"TestBoolean": "true"}})"));
    EXPECT_EQ(result.at("source").at(eye).at("pattern"), "grbg");
  }
  for (const auto& [option, words] : {std::pair{"Colour=red", "has no feature Colour"},
                                      {"Width=wide", "a whole number"},
                                      {"Width=99999", "could not set Width"}}) {
    const Outcome refused = run(on_pair("info", {"--set", option}));
    EXPECT_EQ(refused.status, 1);
    EXPECT_THAT(refused.err, HasSubstr(words));
  }
}

TEST_F(GigE, ExportCrossesTheIdWrapWithNoFalseDrop) {
  power_on_both();
  // The fakes' ids start 135 before the wrap.
  const json result = result_of(run(on_pair(
      "export", {"--size", "128x96", "--fps", "40", "--frames", "200", "-o", path("out")})));
  EXPECT_EQ(result.at("pairs_written"), 200);
  EXPECT_LT(result.at("drops").at("missed"), 20);
  EXPECT_EQ(result.at("drops").at("out_of_order"), 0);
  EXPECT_LT(result.at("skew").at("p50_ms"), 5);
  EXPECT_EQ(cv::imread(path("out/right_000199.png")).size(), cv::Size(128, 96));
}

TEST_F(GigE, SoftwareTriggersMakePairs) {
  power_on_both();
  const json result =
      result_of(run(on_pair("export", {"--size", "64x48", "--trigger", "software", "--fps", "5",
                                       "--frames", "5", "-o", path("out")})));
  EXPECT_EQ(result.at("cameras").at("right").at("trigger"), "software");
  EXPECT_GT(result.at("seconds"), 0.75);
}

TEST_F(GigE, LostPacketsAreCountedWithheldAndExplained) {
  power_on_both(10);
  const Outcome outcome =
      run(on_pair("export", {"--size", "320x240", "--frames", "25", "-o", path("out")}));
  EXPECT_GT(result_of(outcome).at("drops").at("damaged"), 10);
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("packets are being lost"), HasSubstr("rmem_max")));
  // The fakes draw diagonal ramps, so in a whole frame each row is the one above, moved by one.
  for (const auto& file : std::filesystem::directory_iterator(path("out"))) {
    if (file.path().extension() != ".png") continue;
    const cv::Mat frame = cv::imread(file.path().string());
    EXPECT_EQ(
        cv::norm(frame(cv::Rect(1, 0, 319, 239)), frame(cv::Rect(0, 1, 319, 239)), cv::NORM_INF), 0)
        << file;
  }
}

TEST_F(GigE, CheckFailsWhenThePairsStop) {
  power_on_both();
  Process check(on_pair("check", {"--size", "128x96", "--frames", "100000", "-v"}));
  ASSERT_TRUE(eventually([&] { return contains(check.log(), "the first pair"); }));
  power_off(1);
  const Outcome outcome = check.wait();
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("the pairs stopped after"));
}

TEST_F(GigE, AVideoPlaysAtTheSoftwareTriggersRate) {
  power_on_both();
  result_of(run(on_pair("export", {"--size", "128x96", "--trigger", "software", "--frames", "12",
                                   "-o", path("take.mp4")})));
  // Each frame is shown when it came: 1.2 s in all, where the usual rate would take 0.4 s.
  const Outcome length = run({"ffprobe", "-v", "error", "-show_entries", "format=duration", "-of",
                              "csv=p=0", path("take.mp4")});
  EXPECT_GT(std::stod(length.out), 0.8);
}

TEST_F(GigE, AKilledCameraComesBackWithItsSettings) {
  power_on_both();
  LiveSource source({aravis_opener(address(0)), aravis_opener(address(1))},
                    {{.exposure_us = 3000, .size = Size{128, 96}}});
  FramePool pool(source.info().buffer_bytes, source.info().buffers);
  const RunningSource running(source, pool, [] {});
  const auto pairs_flow = [&] {
    return eventually([&, before = source.counters().delivered] {
      return source.counters().delivered > before + 5;
    });
  };
  ASSERT_TRUE(pairs_flow());
  power_off(1);
  EXPECT_TRUE(eventually([&] { return source.warnings(Clock::now())[1].at_fault; }));
  const Process again({fake_camera, "-i", address(1), "-s", "right"});
  ASSERT_TRUE(pairs_flow());
  EXPECT_EQ(source.counters().reopenings, 1);
  EXPECT_EQ(source.cameras()->states()[1].exposure_us, 3000);
  EXPECT_EQ(source.take().value().eyes[1].format.size, (Size{128, 96}));
}

TEST_F(GigE, TheWindowChangesSettingsMarksALostEyeAndStillQuits) {
  SKIP_FOR(display_problem());
  power_on_both();
  Process viewer(on_pair(
      "view", {"--size", "320x256", "--exposure", "1000", "--screenshot", path("shot.png")}));
  const auto title = [] { return xdotool({"search", "--name", "^Stereoscope", "getwindowname"}); };
  const auto plays_with = [&](const std::string& words) {
    return eventually([&] {
      const std::string now = title();
      return contains(now, words) && !contains(now, "WAITING") && !contains(now, "STALE");
    });
  };
  ASSERT_TRUE(plays_with("skew"));
  for (const auto& [key, words] : {std::pair{"2", "1261 us"},
                                   {"4", "gain 1"},
                                   {"6", "30 fps"},
                                   {"9", "160x128+80+64"},
                                   {"8", "RGB8"},
                                   {"7", "trigger software"}}) {
    run({"xdotool", "key", key});
    EXPECT_TRUE(plays_with(words)) << words;
  }
  power_off(0);
  EXPECT_TRUE(eventually(
      [&] { return testing::Value(title(), has_pattern("STALE ([2-9]|[0-9]{2,}) s")); }));
  const TimePoint interrupted = Clock::now();
  viewer.signal(Signal::interrupt);
  const Outcome outcome = viewer.wait();
  // The program's own deadline, not a speed: without it, letting go of the camera takes 5 s.
  EXPECT_LT(Clock::now() - interrupted, std::chrono::seconds(4));
  const json right = result_of(outcome).at("cameras").at("right");
  EXPECT_EQ(right.at("exposure_us"), 1261);
  EXPECT_EQ(right.at("region"), "160x128+80+64");
  const cv::Mat shot = cv::imread(path("shot.png"));
  const auto& band = shot.at<cv::Vec3b>(256 / 2, 4);
  EXPECT_GT(band[2], band[1] + 120);
}

TEST_F(GigE, EachEyeTakesItsOwnValueOrAutomaticExposureMakesThemEqual) {
  power_on_both();
  const json given =
      result_of(run(on_pair("info", {"--exposure", "20000,30000", "--gain", "1,0"}))).at("cameras");
  EXPECT_EQ(given.at("left").at("exposure_us"), 20000);
  EXPECT_EQ(given.at("right").at("exposure_us"), 30000);
  EXPECT_EQ(given.at("left").at("gain"), 1);
  EXPECT_EQ(given.at("right").at("gain"), 0);

  // The fake's picture is a ramp, which clips at these exposures.
  const json found =
      result_of(run(on_pair("export", {"--exposure", "auto", "--gain", "0", "--size", "256x32",
                                       "--fps", "30", "--frames", "90", "-o", path("out")})))
          .at("cameras");
  EXPECT_EQ(found.at("left").at("exposure_us"), found.at("right").at("exposure_us"));
  const cv::Mat first = cv::imread(path("out/right_000000.png"), cv::IMREAD_GRAYSCALE);
  const cv::Mat last = cv::imread(path("out/right_000089.png"), cv::IMREAD_GRAYSCALE);
  EXPECT_GT(cv::countNonZero(first == 255), first.total() / 10);
  EXPECT_EQ(cv::countNonZero(last == 255), 0);
  EXPECT_NEAR(cv::mean(last)[0] / 255, 0.35, 0.05);
}

TEST_F(GigE, CtrlCWithALostCameraStillGivesTheResult) {
  power_on_both();
  Process exporting(on_pair("export", {"--size", "64x48", "-o", path("out")}));
  ASSERT_TRUE(eventually([&] { return std::filesystem::exists(path("out/right_000002.png")); }));
  power_off(1);
  exporting.signal(Signal::interrupt);
  EXPECT_GE(result_of(exporting.wait()).at("pairs_written"), 3);
}

/// Orange, as a sensor of the camera's pattern sees it; the built-in pattern is mislabelled.
void fill_orange(ArvBuffer* buffer, void* /*data*/, guint32 /*exposure*/, guint32 /*gain*/,
                 ArvPixelFormat format) {
  const std::map<ArvPixelFormat, Pattern> patterns{{ARV_PIXEL_FORMAT_BAYER_RG_8, Pattern::rggb},
                                                   {ARV_PIXEL_FORMAT_BAYER_GR_8, Pattern::grbg},
                                                   {ARV_PIXEL_FORMAT_BAYER_GB_8, Pattern::gbrg},
                                                   {ARV_PIXEL_FORMAT_BAYER_BG_8, Pattern::bggr}};
  const std::string bytes = Samples::flat({{64, 48}, patterns.at(format)}, 250, 120, 10).bytes();
  std::ranges::copy(bytes,
                    static_cast<char*>(const_cast<void*>(arv_buffer_get_data(buffer, nullptr))));
}

TEST_F(GigE, ThePatternComesFromTheCamera) {
  const std::unique_ptr<ArvGvFakeCamera, void (*)(gpointer)> camera(
      arv_gv_fake_camera_new("127.0.0.1", "orange"), g_object_unref);
  arv_fake_camera_set_fill_pattern(arv_gv_fake_camera_get_fake_camera(camera.get()), fill_orange,
                                   nullptr);
  for (const std::string format : {"BayerRG8", "BayerGR8", "BayerGB8", "BayerBG8"}) {
    EXPECT_EQ(run_stereoscope({"export", "aravis:127.0.0.1", "--size", "64x48", "--pixel-format",
                               format, "--frames", "1", "-o", path(format)})
                  .status,
              0);
    EXPECT_EQ(cv::imread(path(format + "/left_000000.png")).at<cv::Vec3b>(9, 9),
              cv::Vec3b(10, 120, 250))
        << format;
  }
}

}  // namespace
}  // namespace stereoscope::test
