// USB3 Vision, against the mock in tests/usb3. Each of its frames shows its camera and its trigger.
#include <dlfcn.h>

#include <iostream>
#include <nlohmann/json.hpp>
#include <opencv2/imgcodecs.hpp>

#include "base/text.hpp"
#include "support/testing.hpp"

namespace stereoscope::test {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;
using Words = std::vector<std::string>;

constexpr int trigger_numbers = 1 << 15;

/// AddressSanitizer's runtime must be loaded before any other library.
std::string preloaded() {
  Dl_info runtime{};
  void* sanitizer = dlsym(RTLD_DEFAULT, "__asan_init");
  const bool shared = sanitizer != nullptr && dladdr(sanitizer, &runtime) != 0 &&
                      contains(runtime.dli_fname, ".so");
  return fmt::format("{} libmock_usb3.so", shared ? runtime.dli_fname : "");
}

Words words_of(std::string_view text) {
  const std::vector<std::string_view> parts = split(text, " ");
  return {parts.begin(), parts.end()};
}

struct Usb3Tally {
  int pairs = 0;
  int wrong_eyes = 0;
  int wrong_partners = 0;
  int repeated = 0;
};

/// Reads the bars of every exported pair.
Usb3Tally tally_of(const std::string& folder) {
  Usb3Tally tally;
  for (std::optional<int> last;; ++tally.pairs) {
    std::array<int, 2> codes{};
    for (const int eye : {0, 1}) {
      const std::string file =
          fmt::format("{}/{}_{:06}.png", folder, eye == 0 ? "left" : "right", tally.pairs);
      if (!fs::exists(file)) return tally;
      const cv::Mat1b picture = cv::imread(file, cv::IMREAD_GRAYSCALE);
      for (int bar = 0; bar < 16; ++bar)
        codes.at(eye) = 2 * codes.at(eye) + picture(1, picture.cols * (2 * bar + 1) / 32) / 128;
      tally.wrong_eyes += codes.at(eye) / trigger_numbers != eye ? 1 : 0;
    }
    const int trigger = codes[0] % trigger_numbers;
    tally.wrong_partners += trigger != codes[1] % trigger_numbers ? 1 : 0;
    const int step = (trigger - last.value_or(trigger - 1) + trigger_numbers) % trigger_numbers;
    tally.repeated += step == 0 || step > trigger_numbers / 2 ? 1 : 0;
    last = trigger;
  }
}

class Usb3 : public testing::Test, public Folder {
 protected:
  // A camera that is not found on USB is searched for by broadcast.
  void SetUp() override {
    SKIP_FOR(setting("STEREOSCOPE_PRIVATE_NETWORK").empty()
                 ? "this needs tests/in-private-network, and the right to make a network namespace"
                 : "");
  }

  /// Knobs are as "DELAY_MS=2,47 LINE_HZ=50".
  Outcome on_mock(const std::string& command, const std::string& options,
                  const std::string& knobs = "", const std::string& output = "") {
    Words words{"timeout",
                "--foreground",
                std::to_string(seconds_allowed),
                "env",
                "LD_LIBRARY_PATH=" + beside_program("") + ':' + setting("LD_LIBRARY_PATH"),
                "LD_PRELOAD=" + preloaded(),
                "U3V_XML=" + write("camera.xml", xml)};
    for (const std::string& knob : words_of("WIDTH=128 HEIGHT=16 " + knobs))
      words.push_back("U3V_" + knob);
    words.insert(words.end(), {program(), command, "aravis:MOCK0", "aravis:MOCK1", "--json"});
    std::ranges::copy(words_of(options), std::back_inserter(words));
    if (!output.empty()) words.insert(words.end(), {"-o", output});
    return run(words);
  }

  /// Exports this many pairs, all of which must be true.
  Outcome export_true_pairs(int pairs, const std::string& options, const std::string& knobs) {
    SCOPED_TRACE(options + ' ' + knobs);
    fs::remove_all(path("out"));
    Outcome outcome = on_mock("export", fmt::format("--engine cpu --frames {} {}", pairs, options),
                              knobs, path("out"));
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    expect_true_pairs(pairs);
    return outcome;
  }

  void expect_true_pairs(int pairs) {
    const Usb3Tally tally = tally_of(path("out"));
    EXPECT_EQ(tally.pairs, pairs);
    EXPECT_EQ(tally.wrong_eyes, 0);
    EXPECT_EQ(tally.wrong_partners, 0);
    EXPECT_EQ(tally.repeated, 0);
  }

  /// The lowest quarter is red only if the mosaic is named rightly.
  void expect_last_pair(int pairs, cv::Size size) {
    for (const char* eye : {"left", "right"}) {
      const cv::Mat3b picture = cv::imread(path(fmt::format("out/{}_{:06}.png", eye, pairs - 1)));
      ASSERT_EQ(picture.size(), size);
      EXPECT_EQ(picture(size.height - 1, 8), cv::Vec3b(0, 0, 255));
    }
  }

  void rename_feature(const std::string& name, const std::string& to) {
    xml = replaced(xml, "Name=\"" + name + '"', "Name=\"" + to + '"');
  }
  void remove_feature(const std::string& name) { rename_feature(name, "Hidden" + name); }
  void make_integer(const std::string& name) {
    const std::size_t start = xml.find("<Float Name=\"" + name + '"');
    xml.replace(xml.find("</Float>", start), 8, "</Integer>");
    xml.replace(start, 6, "<Integer");
  }

  static std::string beside_program(const std::string& name) {
    return fs::path(program()).replace_filename(name);
  }

  std::string xml = read_file(beside_program("mock_usb3.xml"));
  int seconds_allowed = 120;
};

TEST_F(Usb3, StaggeredDriftingAndUnpluggedCamerasHoldNoWrongEyeOrPartner) {
  const int pairs = parse_number<int>(setting("STEREOSCOPE_USB3_PAIRS")).value_or(200);
  seconds_allowed += pairs / 10;
  for (const std::string by : {"time", "id"}) {
    const Outcome outcome = export_true_pairs(
        pairs, "--trigger line --pair " + by,
        fmt::format("LINE_HZ=100 DELAY_MS=2,47 JITTER_MS=8 DRIFT_PPM=3000,-3000 TICK_NS=1,8 "
                    "LOSE=0.01 IGNORE=0.01 UNPLUG_AFTER={},{} UNPLUGS=1000000 REPLUG_MS=50 "
                    "KEEPS_POWER=1,0",
                    std::min(pairs * 2 / 3, 1100), std::min(pairs / 2, 700)));
    const json result = result_of(outcome);
    EXPECT_EQ(result.at("paired_by"), "exposure");
    EXPECT_GE(result.at("reopenings"), 2);
    EXPECT_THAT(outcome.err, Not(HasSubstr("arrival")));
    std::cout << pairs << " pairs by " << by << " in " << result.at("seconds") << " s, with "
              << result.at("reopenings") << " reconnects; skew " << result.at("skew") << ", drops "
              << result.at("drops") << '\n';
  }
}

TEST_F(Usb3, ACameraCanBeClosedWhileAravisStillReportsItsLoss) {
  const Outcome outcome =
      export_true_pairs(20, "--fps 50", "UNPLUG_AFTER=0,10 REPLUG_MS=50 LINGER_MS=400");
  EXPECT_EQ(result_of(outcome).at("reopenings"), 1);
}

TEST_F(Usb3, ARecordingHoldsTruePairsAtTheTrueRate) {
  // The camera states only its cap, and something that it does not name holds it back.
  remove_feature("ResultingFrameRate");
  remove_feature("ExposureTime");
  rename_feature("ExposureTimeReg", "Hold");
  xml = replaced(xml, ">ExposureTimeReg<", ">Hold<");
  result_of(on_mock("record", "--fps 100 --set Hold=25000 --frames 20", "DELAY_MS=2,30",
                    path("take.mcap")));
  const json info = result_of(run_stereoscope({"info", "--json", path("take.mcap")}));
  EXPECT_NEAR(info.at("source").at("fps").get<double>(), 40, 2);
  EXPECT_NEAR(info.at("recording").at("cameras").at("left").at("fps").get<double>(), 40, 0.1);
  run_stereoscope({"export", path("take.mcap"), "--engine", "cpu", "-o", path("out")});
  expect_true_pairs(20);
}

TEST_F(Usb3, ARateThatIsOnlyACapIsNotReported) {
  const auto stated_rate = [&](const std::string& options) {
    return result_of(on_mock("info", options)).at("cameras").at("right").at("fps");
  };
  EXPECT_EQ(stated_rate("--fps 60 --exposure 100000"), 10);
  remove_feature("ResultingFrameRate");
  EXPECT_EQ(stated_rate("--fps 60 --exposure 100000"), 10);
  EXPECT_EQ(stated_rate("--set AcquisitionFrameRateEnable=false"), json());
}

constexpr const char* staggered = "LINE_HZ=50 DELAY_MS=2,19 ";

TEST_F(Usb3, TheLengthOfATickIsMeasured) {
  export_true_pairs(10, "--trigger line", staggered + std::string("TICK_NS=10 COUNTS_NS=0,1"));
  remove_feature("TimestampIncrement");
  rename_feature("TimestampLatch", "GevTimestampControlLatch");
  rename_feature("TimestampLatchValue", "GevTimestampValue");
  export_true_pairs(10, "--trigger line", staggered + std::string("TICK_NS=1000,8"));
}

TEST_F(Usb3, AClockThatIsSetWhileStreamingCostsNoTruth) {
  export_true_pairs(40, "--trigger line",
                    "LINE_HZ=50 DELAY_MS=2,70 SET_CLOCK_AT=10,25 SET_CLOCK_MS=20,-20");
}

TEST_F(Usb3, TheSkewIsThatOfTheExposures) {
  const json result =
      result_of(export_true_pairs(20, "--trigger line", "LINE_HZ=33.333 TOGETHER=0 DELAY_MS=40,2"));
  EXPECT_NEAR(result.at("skew").at("p50_ms").get<double>(), 10, 2);
}

TEST_F(Usb3, WithoutALatchItSaysThatPairingRestsOnArrivals) {
  remove_feature("TimestampLatch");
  const Outcome outcome =
      export_true_pairs(4, "--trigger line", "LINE_HZ=8 LINE_WAITS=1 TICK_NS=10 COUNTS_NS=0,1");
  EXPECT_EQ(result_of(outcome).at("paired_by"), "arrival");
  EXPECT_THAT(outcome.err, HasSubstr("pairing rests on arrival times alone"));
}

TEST_F(Usb3, MirrorsAndBinningSurviveAReconnect) {
  // The layout may be named as it is before the features, or after. One camera keeps its power.
  for (const std::string layout :
       {"--pixel-format BayerRG8 --size 256x32", "--pixel-format BayerGR8 --size 128x16"}) {
    const Outcome outcome = export_true_pairs(
        20,
        "--fps 50 --set ReverseX=true --set BinningHorizontal=2 --set BinningVertical=2 " + layout,
        "WIDTH=256 HEIGHT=32 UNPLUG_AFTER=8 REPLUG_MS=20 KEEPS_POWER=1,0");
    EXPECT_EQ(result_of(outcome).at("reopenings"), 2);
    EXPECT_EQ(result_of(outcome).at("cameras").at("right").at("pixel_format"), "BayerGR8");
    expect_last_pair(20, {128, 16});
  }
}

TEST_F(Usb3, ALayoutThatAnotherProgramLeftSurvivesALossOfPower) {
  const Outcome outcome =
      export_true_pairs(12, "--fps 50", "STARTS_MIRRORED=1 UNPLUG_AFTER=0,6 REPLUG_MS=20");
  EXPECT_EQ(result_of(outcome).at("reopenings"), 1);
  EXPECT_EQ(result_of(outcome).at("cameras").at("right").at("pixel_format"), "BayerGR8");
  expect_last_pair(12, {128, 16});
}

TEST_F(Usb3, MissingAndDifferentlyTypedFeaturesAreNotFatal) {
  make_integer("ExposureTime");
  for (const char* name :
       {"Gain", "TriggerMode", "TriggerSelector", "TriggerSource", "AcquisitionMode"})
    remove_feature(name);
  const Outcome outcome =
      export_true_pairs(3, "--exposure 4000 --gain 2 --fps 50 --trigger free", "");
  const json camera = result_of(outcome).at("cameras").at("left");
  EXPECT_EQ(camera.at("exposure_us"), 4000);
  EXPECT_EQ(camera.at("fps"), 50);
  EXPECT_THAT(outcome.err, HasSubstr("no common control for --gain"));
  const Outcome refused = on_mock("info", "--trigger line");
  EXPECT_EQ(refused.status, 1);
  EXPECT_THAT(refused.err, HasSubstr("no common control for --trigger line"));
}

TEST_F(Usb3, TheImageIsFoundAmongChunks) {
  export_true_pairs(5, "--fps 50 --set ChunkModeActive=true", "ONLY_CHUNKS=0,1");
  expect_last_pair(5, {128, 16});
}

}  // namespace
}  // namespace stereoscope::test
