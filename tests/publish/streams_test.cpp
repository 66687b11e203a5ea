// `--to -`, `gst:` and `rtsp://`, with FFmpeg as the reader.
#include <nlohmann/json.hpp>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>
#include <regex>

#include "base/text.hpp"
#include "io/video/libraries.hpp"
#include "io/video/video_output.hpp"
#include "support/videos.hpp"

namespace stereoscope::test {
namespace {

using testing::StartsWith;

constexpr const char* exact_decoding = "-sws_flags accurate_rnd+full_chroma_int+neighbor";

/// Has six pairs of 2 x 64x48, in blocks of colour that 4:2:0 can hold.
class Streams : public testing::Test, public VideoFolder {
 protected:
  void SetUp() override {
    SKIP_FOR(video_problem());
    for (int index = 0; index < 6; ++index) {
      cv::Mat blocks(6, 16, CV_8UC3);
      cv::RNG(index + 1).fill(blocks, cv::RNG::UNIFORM, 0, 256);
      cv::resize(blocks, pairs_.emplace_back(), {128, 48}, 0, 0, cv::INTER_NEAREST);
      cv::Mat bgr;
      cv::cvtColor(pairs_.back(), bgr, cv::COLOR_RGB2BGR);
      cv::imwrite(path(fmt::format("pair{}.png", index)), bgr);
    }
    preamble = R"(publish() { stereoscope publish 'pair*.png' --split side-by-side "$@"; }; )";
  }

  [[nodiscard]] std::vector<std::string> publishing(const std::vector<std::string>& more) const {
    std::vector<std::string> words{program(), "publish", path("pair*.png"), "--split",
                                   "side-by-side"};
    words.insert(words.end(), more.begin(), more.end());
    return words;
  }

  std::vector<cv::Mat> read_back(const std::string& file, cv::Size size = {128, 48}) {
    return decoded(file, size, CV_8UC3, exact_decoding);
  }

  nlohmann::json targets_in(const std::string& file) {
    return nlohmann::json::parse(read_file(path(file))).at("targets");
  }

  void expect_refusal(const std::string& line, int status, const std::string& words) {
    const Outcome outcome = shell(line);
    EXPECT_EQ(outcome.status, status) << line;
    EXPECT_THAT(outcome.err, AllOf(HasSubstr(words), Not(HasSubstr("s3cr")))) << line;
  }

  std::vector<cv::Mat> pairs_;
};

TEST(StreamRates, AreTheUsualFractions) {
  EXPECT_EQ(rate_as_fraction(30), std::pair(30, 1));
  EXPECT_EQ(rate_as_fraction(29.97), std::pair(30000, 1001));
  EXPECT_EQ(rate_as_fraction(12.5), std::pair(25, 2));
  EXPECT_EQ(rate_as_fraction(1), std::pair(1, 1));
}

TEST_F(Streams, Y4mHasEveryPairInItsColours) {
  write("deep.toml", "depth = 16");
  output_of("publish --fps 12.5 --to - --record a.mcap --stats a.json -v | (sleep 1; cat >a.y4m)");
  EXPECT_THAT(read_file(path("a.y4m")), StartsWith("YUV4MPEG2 W128 H48 F25:2 "));
  EXPECT_LE(difference(read_back("a.y4m"), pairs_), 2);
  EXPECT_EQ(targets_in("a.json"),
            R"([{"target":"-","pairs_sent":6,"pairs_skipped":0,"failure":null}])"_json);
  output_of("stereoscope publish a.mcap --config deep.toml --to - >b.y4m");
  EXPECT_LE(difference(read_back("b.y4m"), pairs_), 2);
}

TEST_F(Streams, Y4mKeepsOddSizesAndInterleavedEyes) {
  cv::Mat grey(7, 9, CV_8U);
  cv::randu(grey, 0, 256);
  cv::imwrite(path("odd.png"), grey);
  cv::cvtColor(grey, grey, cv::COLOR_GRAY2RGB);
  output_of("stereoscope publish odd.png --to - >odd.y4m");
  EXPECT_LE(difference(read_back("odd.y4m", {9, 7}), {grey}), 1);

  cv::Mat rows = pairs_[0].colRange(64, 128).clone();
  for (int y = 1; y < rows.rows; y += 2) pairs_[0].row(y).colRange(0, 64).copyTo(rows.row(y));
  output_of("publish --layout rows --swap-eyes --frames 1 --to - >rows.y4m");
  EXPECT_LE(difference(read_back("rows.y4m", {64, 48}), {rows}), 2);
}

TEST_F(Streams, AReaderThatLeavesOrAFullDiskEndsTheRun) {
  expect_refusal("publish --loop --to - | head -c 10", 1, "its reader has left");
  expect_refusal("publish --to - >/dev/full", 1, "No space left");
  expect_refusal("publish --to - --json", 2, "standard output");
  expect_refusal("publish --to - --stats /dev/stdout", 2, "standard output");
  expect_refusal("publish --to - --layout quad-buffer", 2, "needs two");
}

TEST_F(Streams, AStalledReaderHoldsUpNeitherTheRecorderNorCtrlC) {
  // The program itself has the pipe's reading end, and never reads.
  output_of("mkfifo pipe");
  std::vector<std::string> words =
      publishing({"--loop", "--to", "-", "--record", path("a.mcap"), "--stats", path("a.json")});
  words.insert(words.begin(), {"bash", "-c", R"(exec "$@" 1<>"$0")", path("pipe")});
  Process publisher(words);
  ASSERT_TRUE(eventually([&] { return read_file(path("a.mcap")).size() > 30 * 128 * 48 * 3; }));
  publisher.signal(Signal::interrupt);
  const Outcome outcome = publisher.wait();
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.err, HasSubstr("too slow"));
  EXPECT_LT(targets_in("a.json").at(0).at("pairs_sent"), 10);
}

TEST_F(Streams, CtrlCSavesTheFlightRecorder) {
  std::vector<std::string> words = publishing({"--loop", "--to", "-", "--keep-last", "60"});
  words.insert(words.begin(), {"bash", "-c", R"(cd "$0" && exec "$@" >a.y4m)", path("")});
  Process publisher(words);
  ASSERT_TRUE(eventually([&] { return read_file(path("a.y4m")).size() > 3 * 128 * 48 * 3; }));
  publisher.signal(Signal::interrupt);
  EXPECT_EQ(publisher.wait().status, 0);
  const Outcome saved =
      run({"bash", "-c", R"("$0" info "$1"last_*.mcap --json)", program(), path("")});
  EXPECT_GE(result_of(saved).at("source").at("pairs"), 3);
}

TEST_F(Streams, TheWindowSendsItsPairs) {
  SKIP_FOR(setting("DISPLAY").empty() ? "there is no display" : "");
  std::vector<std::string> words = publishing({"--to", "-", "--frames", "12", "--fps", "0"});
  words[1] = "view";
  const Outcome outcome = run(words);
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  write("a.y4m", outcome.out);
  const std::vector<cv::Mat> frames = read_back("a.y4m");
  ASSERT_FALSE(frames.empty());
  for (const cv::Mat& frame : frames) {
    EXPECT_TRUE(std::ranges::any_of(
        pairs_, [&](const cv::Mat& pair) { return difference({frame}, {pair}) <= 2; }));
  }
}

class GstreamerStreams : public Streams {
 protected:
  void SetUp() override {
    SKIP_FOR(why_unusable(OptionalPart::gstreamer));
    Streams::SetUp();
    // GLib drops its first table of names on purpose once GStreamer has filled it.
    const std::string leaks = write("leaks.txt", "leak:^g_malloc$\n");
    set_variable("LSAN_OPTIONS", "print_suppressions=0:suppressions='" + leaks + "'");
  }
  void TearDown() override { set_variable("LSAN_OPTIONS", ""); }
};

TEST_F(GstreamerStreams, APipelineGetsExactPixelsAtTheSourcesTimes) {
  output_of("publish --to 'gst:appsrc name=x ! video/x-raw,format=RGB ! filesink location=a.rgb'");
  EXPECT_EQ(difference(frames_in(read_file(path("a.rgb")), {128, 48}, CV_8UC3), pairs_), 0);

  make_video("-vf setpts=N*N*2 -vsync 0 -c:v ffv1 uneven.mkv", 4);
  output_of(
      "stereoscope publish uneven.mkv --to 'gst:jpegenc ! matroskamux ! filesink location=b.mkv'");
  EXPECT_THAT(probed_times("b.mkv"),
              testing::Pointwise(testing::DoubleNear(1e-3), {0.0, 0.08, 0.32, 0.72}));
}

TEST_F(GstreamerStreams, CtrlCCompletesAFileWhoseTimesRunOnThroughLoops) {
  Process publisher(publishing(
      {"--loop", "--to",
       fmt::format(R"(gst:jpegenc ! qtmux ! filesink buffer-mode=unbuffered location="{}")",
                   path("a.mov"))}));
  ASSERT_TRUE(eventually([&] { return read_file(path("a.mov")).size() > 40'000; }));
  publisher.signal(Signal::interrupt);
  EXPECT_EQ(publisher.wait().status, 0);
  const std::vector<double> times = probed_times("a.mov");
  EXPECT_GT(times.size(), pairs_.size());
  EXPECT_EQ(std::ranges::adjacent_find(times, std::greater_equal()), times.end());
}

TEST_F(GstreamerStreams, NothingIsOverwritten) {
  const std::string first = read_file(path("pair0.png"));
  write("old.rgba", "old");
  expect_refusal("publish --to 'gst:filesink location=old.rgba'", 1, "--overwrite");
  expect_refusal("publish --overwrite --to 'gst:multifilesink location=pair%d.png'", 1, "an input");
  expect_refusal("publish --stats a.json --to 'gst:filesink location=./a.json'", 2, "both name");
  EXPECT_EQ(read_file(path("pair0.png")), first);
  EXPECT_EQ(read_file(path("old.rgba")), "old");
  output_of("publish --overwrite --to 'gst:filesink location=old.rgba'");
  EXPECT_EQ(read_file(path("old.rgba")).size(), 6 * 128 * 48 * 4);
}

TEST_F(GstreamerStreams, FailuresHaveTheirCauses) {
  expect_refusal("publish --to gst:nothing", 1, R"(no element "nothing")");
  expect_refusal("publish --to gst:jpegenc", 1, "no sink");
  expect_refusal("publish --to 'gst:video/x-raw,width=8 ! filesink location=a'", 1, "negotiated");
  EXPECT_FALSE(std::filesystem::exists(path("a")));
  expect_refusal("publish --fps 5 --to 'gst:identity error-after=2 ! fakesink' --to - >a.y4m", 1,
                 "Failed after iterations");
  EXPECT_LE(difference({read_back("a.y4m").back()}, {pairs_.back()}), 2);
}

class RtspStreams : public GstreamerStreams {
 protected:
  void SetUp() override {
    SKIP_FOR(why_unusable(OptionalPart::rtsp_server));
    static const bool has_x264 = run({"gst-inspect-1.0", "--exists", "x264enc"}).status == 0;
    SKIP_FOR(has_x264 ? "" : "GStreamer has no x264enc");
    GstreamerStreams::SetUp();
  }

  /// Gives the address and port.
  std::string serve(const std::vector<std::string>& words) {
    server_.emplace(words);
    std::string log;
    std::smatch found;
    EXPECT_TRUE(eventually([&] {
      log = server_->log();
      return std::regex_search(log, found, std::regex("serving rtsp://([^/]+)/"));
    })) << log;
    return found[1];
  }

  /// Whether there are that many frames, and each is one of the pairs.
  void expect_pairs(const std::vector<cv::Mat>& frames, std::size_t count) {
    EXPECT_EQ(frames.size(), count);
    for (const cv::Mat& frame : frames) {
      EXPECT_TRUE(std::ranges::any_of(pairs_, [&](const cv::Mat& pair) {
        return frame.size() == pair.size() && cv::PSNR(frame, pair) > 35;
      }));
    }
  }

  std::vector<cv::Mat> play(const std::string& url, const std::string& transport) {
    return frames_in(output_of(fmt::format(
                         "ffmpeg -rtsp_transport {} -probesize 32 -i '{}' -frames:v 8 -vsync 0 "
                         "{} -f rawvideo -pix_fmt rgb24 -",
                         transport, url, exact_decoding)),
                     {128, 48}, CV_8UC3);
  }

  std::string stop_serving() {
    server_->signal(Signal::interrupt);
    const Outcome outcome = server_->wait();
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return outcome.err;
  }

  std::optional<Process> server_;
};

TEST_F(RtspStreams, FfmpegAndOurOwnSourcePlayBesideAStalledClient) {
  const std::string address =
      serve(publishing({"--to", "rtsp://:0/a/b", "--to", "rtsp://:0/c", "--encoder", "x264enc"}));
  EXPECT_THAT(address, StartsWith("127.0.0.1:"));
  const std::string url = "rtsp://" + address + "/a/b";
  const Process stalled({"ffmpeg", "-nostdin", "-rtsp_transport", "tcp", "-probesize", "32", "-i",
                         url, "-f", "null", "-"});
  ASSERT_TRUE(eventually([&] { return contains(stalled.log(), "Stream #0"); }));
  stalled.signal(Signal::stop);

  // The stream says where its eyes are.
  output_of("stereoscope export " + url + " --frames 3 -o out");
  ASSERT_TRUE(std::filesystem::exists(path("out/right_000002.png")));
  expect_pairs(exported("out"), 3);
  expect_pairs(play(url, "tcp"), 8);
  expect_pairs(play("rtsp://" + address + "/c", "udp"), 8);
  expect_refusal("publish --to " + url, 1, "another port");
  stop_serving();
}

TEST_F(RtspStreams, SwappedEyesAreNotMarkedAsLeftAndRight) {
  const std::string address = serve(publishing({"--to", "rtsp://:0", "--swap-eyes"}));
  output_of("stereoscope export rtsp://" + address + "/stereo --frames 2 -o out");
  EXPECT_FALSE(std::filesystem::exists(path("out/right_000000.png")));
  for (cv::Mat& pair : pairs_)
    cv::hconcat(pair.colRange(64, 128).clone(), pair.colRange(0, 64).clone(), pair);
  expect_pairs(exported("out"), 2);
}

TEST_F(RtspStreams, APasswordIsAskedForAndNeverShown) {
  std::vector<std::string> words = publishing({"--to", "rtsp://me@:0", "-v"});
  words.insert(words.begin(), {"env", "STEREOSCOPE_RTSP_PASSWORD=s3cr@t"});
  const std::string place = serve(words) + "/stereo";
  // FFmpeg's status of failure depends on its version.
  for (const std::string& address : {place, "me:wrong@" + place})
    expect_refusal("ffmpeg -i rtsp://" + address + " -frames:v 1 -f null - || exit 1", 1, "401");
  expect_pairs(play("rtsp://me:s3cr%40t@" + place, "tcp"), 8);
  EXPECT_THAT(stop_serving(), Not(HasSubstr("s3cr")));

  const Outcome outcome = shell("publish --to rtsp://me:s3cr%40t@:0 --frames 1 --json -v");
  EXPECT_EQ(result_of(outcome).at("targets").at(0).at("target"), "rtsp://me:***@:0");
  EXPECT_THAT(outcome.err, Not(HasSubstr("s3cr")));
}

TEST_F(RtspStreams, WhatCannotBeServedIsRefused) {
  for (const auto& [words, reason] : std::vector<std::pair<std::string, std::string>>{
           {"rtsp://me:s3cret@:70000/a", "ADDRESS:PORT"},
           {"rtsp://8554/a", "ADDRESS:PORT"},
           {"rtsp://me@:0/a", "a password"},
           {"'rtsp://:0/a b'", "letters"},
           {"rtsp://me:s3cret@:0/a --to rtsp://:0/b", "one user"}})
    expect_refusal("publish --to " + words, 2, reason);
  expect_refusal("STEREOSCOPE_RTSP_PASSWORD=s3cret publish --to rtsp://:0", 2, "no user");
  expect_refusal("publish --to rtsp://:0 --encoder nothing", 1, R"(no element "nothing")");
}

}  // namespace
}  // namespace stereoscope::test
