// rtsp:// against GStreamer's RTSP server on the loopback, and gst: against gst-launch-1.0.
#include "base/passwords.hpp"
#include "capture/capture_core.hpp"
#include "io/video/libraries.hpp"
#include "os/system.hpp"
#include "support/videos.hpp"

namespace stereoscope::test {
namespace {

/// Megabytes by which the heap grows over `pairs`, once as many as a tenth of those have come.
double heap_growth(const std::vector<std::string>& words, int pairs) {
  StereoCapture capture(parse_options(words), {.destination = Destination::none});
  const auto take = [&](int count) {
    for (int taken = 0; taken < count; ++taken) ASSERT_TRUE(capture.next(std::chrono::minutes(1)));
  };
  take(pairs / 10);
  const double before = heap_megabytes();
  take(pairs);
  const double growth = heap_megabytes() - before;
  std::cout << pairs << " pairs, and the heap grew by " << growth << " MB\n";
  return growth;
}

/// As many as a soak's seconds hold at this rate.
int soak_pairs(int rate) {
  const std::string seconds = setting("STEREOSCOPE_SOAK_SECONDS");
  return rate * (seconds.empty() ? 2 : std::stoi(seconds));
}

TEST(Passwords, AreHiddenWhereverAnAddressOrPipelineHasThem) {
  for (const auto& [text, hidden] : std::vector<std::pair<std::string, std::string>>{
           {"rtsp://me:p@s/s w:d@host:554/a", "rtsp://me:***@host:554/a"},
           {"rtsp://a:1@x and rtsps://b:2@y", "rtsp://a:***@x and rtsps://b:***@y"},
           {"rtsp://host:554/a?user=me&Password=p@ss then",
            "rtsp://host:554/a?user=me&Password=*** then"},
           {R"(rtspsrc user-pw = "a \" b" ! x264enc pass=1)",
            "rtspsrc user-pw = *** ! x264enc pass=1"},
           {"rtsp://me@host:554/a", "rtsp://me@host:554/a"}}) {
    EXPECT_EQ(hide_passwords(text), hidden);
    EXPECT_EQ(hide_passwords(hidden), hidden);
  }
  EXPECT_THAT(to_toml({.sources = {"rtsp://me:secret@host/a"}}), HasSubstr("rtsp://me:***@host/a"));
}

TEST(StreamSoak, APipesMemoryStaysFlat) {
  SKIP_FOR(video_problem());
  VideoFolder folder;
  folder.make_video("-c:v libx264 a.mkv", 25);
  SKIP_FOR(needs_linux("named pipes"));
  make_fifo(folder.path("pipe"));
  const Process writer({"ffmpeg", "-nostdin", "-y", "-stream_loop", "-1", "-i",
                        folder.path("a.mkv"), "-c", "copy", "-f", "matroska", folder.path("pipe")});
  EXPECT_LT(heap_growth({folder.path("pipe")}, soak_pairs(2000)), 0.3);
}

class Rtsp : public testing::Test, public VideoFolder {
 protected:
  void SetUp() override {
    SKIP_FOR(video_problem());
    SKIP_FOR(std::filesystem::exists(server_program()) ? ""
                                                       : "GStreamer's RTSP server is not built");
  }

  static std::string server_program() { return beside_the_tests("rtsp_server"); }

  /// On the port that it had before, if it has run.
  void serve(const std::string& pipeline) {
    server_.emplace(std::vector<std::string>{server_program(), port_,
                                             "( " + pipeline + " name=pay0 )", "me", "s3cr@t"});
    ASSERT_TRUE(eventually([&] { return server_->log().ends_with('\n'); }));
    port_ = std::to_string(std::stoi(replaced(server_->log(), "port", "")));
  }

  void serve_pattern(int width, int rate = 30) {
    serve(
        fmt::format("videotestsrc is-live=true ! video/x-raw,format=I420,width={},height=48,"
                    "framerate={}/1 ! jpegenc ! rtpjpegpay",
                    width, rate));
  }

  [[nodiscard]] std::string url(const std::string& password = "s3cr@t") const {
    return fmt::format("rtsp://me:{}@127.0.0.1:{}/stereo", password, port_);
  }

  std::optional<Process> server_;
  std::string port_ = "0";
};

TEST_F(Rtsp, H264GivesFfmpegsPixelsAtTheirTimes) {
  make_video("-c:v libx264 -bf 0 -g 10 -x264-params frame-packing=3 a.mkv", 500);
  serve(fmt::format("filesrc location=\"{}\" ! matroskademux ! rtph264pay", path("a.mkv")));
  output_of("stereoscope export " + url() + " --frames 8 -o out");
  ASSERT_TRUE(std::filesystem::exists(path("out/right_000007.png")));
  const std::vector<cv::Mat> expected = decoded("a.mkv");
  const std::vector<cv::Mat> pairs = exported("out");
  const std::vector<double> times = exported_times("out");
  std::vector<double> lags;
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    const auto found = std::ranges::find_if(
        expected, [&](const cv::Mat& frame) { return difference({pairs[i]}, {frame}) == 0; });
    ASSERT_NE(found, expected.end()) << i;
    lags.push_back(times.at(i) - static_cast<double>(found - expected.begin()) / 25);
  }
  EXPECT_THAT(lags, testing::Each(testing::DoubleNear(lags.back(), 1e-3)));
}

TEST_F(Rtsp, ALostStreamIsStaleAndComesBackAtItsNewSize) {
  serve_pattern(128);
  std::string logged;
  StereoCapture capture(parse_options({url(), "--split", "side-by-side", "--engine", "cpu", "-v"}),
                        {.real_time = true, .log = [&](LogLevel /*level*/, std::string_view line) {
                           logged += line;
                         }});
  const auto width = [&] {
    const std::optional<StereoPair> pair = capture.next(std::chrono::milliseconds(20));
    return pair ? pair->left.size.width : 0;
  };
  ASSERT_TRUE(eventually([&] { return width() == 64; }));
  server_.reset();
  const FrameSource& source = capture.core().source();
  EXPECT_TRUE(eventually([&] {
    const Warning warning = source.warnings(Clock::now())[0];
    return warning.title.starts_with("STALE") &&
           warning.detail.find("me:***@") != std::string::npos;
  }));
  serve_pattern(192);
  EXPECT_TRUE(eventually([&] { return width() == 96; }));
  EXPECT_GE(source.counters().reopenings, 1);
  capture.core().stop();
  EXPECT_THAT(logged, AllOf(HasSubstr("is lost"), Not(HasSubstr("s3cr"))));
}

TEST_F(Rtsp, NoPasswordReachesAnyOutput) {
  serve_pattern(128);
  const std::string all = output_of(fmt::format(
      "exec 2>&1; stereoscope record {0} --frames 2 -v --json -o a.mcap && stereoscope info {0} && "
      "stereoscope export {0} --frames 2 -v --stats stats.json -o a.mkv && cat a.mcap stats.json "
      "a.mkv",
      url()));
  EXPECT_THAT(all, AllOf(HasSubstr("rtsp://me:***@127.0.0.1"), Not(HasSubstr("s3cr"))));
  for (const auto& [password, message] : {std::pair{"s3cr", "401"}, {"s3cr/t", "%2F"}}) {
    EXPECT_THAT(error_of([&] { StereoCapture(Options{.sources = {url(password)}}); }),
                AllOf(HasSubstr(message), Not(HasSubstr("s3cr"))));
  }
}

TEST_F(Rtsp, MemoryStaysFlat) {
  serve_pattern(64, 500);
  EXPECT_LT(heap_growth({url()}, soak_pairs(500)), 0.3);
}

std::string gstreamer_problem() {
  return run({"gst-inspect-1.0", "videotestsrc"}).status == 0
             ? why_unusable(OptionalPart::gstreamer)
             : "there are no GStreamer tools";
}

// GLib drops its first table of names on purpose once GStreamer has filled it. So that no other
// test has to overlook GLib's leaks, GStreamer only ever starts in a process of its own.
class Gstreamer : public testing::Test, public VideoFolder {
 protected:
  void SetUp() override {
    SKIP_FOR(gstreamer_problem());
    write("leaks.txt", "leak:^g_malloc$\n");
    preamble = "export LSAN_OPTIONS=suppressions=leaks.txt:print_suppressions=0; ";
  }

  std::string launched(const std::string& pipeline) {
    return output_of("gst-launch-1.0 -q " + pipeline + " ! fdsink");
  }
};

TEST_F(Gstreamer, APipelineGivesItsPixelsAndTimesToItsEnd) {
  for (const auto& [format, plain, type, options] :
       {std::tuple{"NV12,colorimetry=bt709", "RGB", CV_8UC3, ""},
        {"BGRx", "RGB", CV_8UC3, ""},
        {"GRAY16_BE", "GRAY16_LE", CV_16UC1, "--grey --depth 16"}}) {
    const std::string pipeline = fmt::format(
        "videotestsrc num-buffers=4 horizontal-speed=5 ! video/x-raw,format={},width=72,height=32,"
        "framerate=50/1",
        format);
    output_of(
        fmt::format("stereoscope export 'gst:{} ! appsink drop=1' --split side-by-side "
                    "--overwrite -o out {}",
                    pipeline, options));
    const std::string bytes = launched(pipeline + " ! videoconvert ! video/x-raw,format=" + plain);
    EXPECT_EQ(difference(exported("out"), frames_in(bytes, {72, 32}, type)), 0) << format;
    EXPECT_THAT(exported_times("out"),
                testing::Pointwise(testing::DoubleNear(1e-9), {0.0, 0.02, 0.04, 0.06}));
  }
}

TEST_F(Gstreamer, BayerStaysRawAndDeepColourStaysDeep) {
  // Its rows are padded to 36 bytes.
  const std::string pipeline =
      "videotestsrc num-buffers=2 ! video/x-bayer,format=gbrg,width=34,height=16";
  write("frames.raw", launched(pipeline));
  output_of("stereoscope export frames.raw --size 34x16 --stride 36 --bayer gbrg -o file");
  output_of("stereoscope export 'gst:" + pipeline + "' -o out");
  EXPECT_EQ(difference(exported("out"), exported("file")), 0);

  output_of(
      "stereoscope export 'gst:videotestsrc num-buffers=1 pattern=solid-color foreground-color="
      "0xffc8285a ! video/x-raw,format=Y444_10LE,width=16,height=16' --depth 16 -o deep");
  const cv::Mat colour(16, 16, CV_16UC3, cv::Scalar(0xc8, 0x28, 0x5a) * 257);
  EXPECT_LE(difference(exported("deep"), {colour}), 3 * 257);
}

TEST_F(Gstreamer, AFinitePipelineThatFailsIsNotPlayedAgain) {
  const Outcome outcome = shell(
      "stereoscope export 'gst:videotestsrc num-buffers=20 ! video/x-raw,width=32,height=16 ! "
      "identity error-after=10' --frames 15 -o out");
  EXPECT_THAT(outcome.err, HasSubstr("played no further"));
  EXPECT_LT(exported("out").size(), 10);
}

TEST_F(Gstreamer, APipelineThatFailsSaysWhy) {
  for (const auto& [pipeline, message] :
       {std::pair{"nosuchsrc user-pw=s3cret", "nosuchsrc user-pw=*** failed"},
        {"videotestsrc ! jpegenc", "must end in video/x-raw"},
        {"filesrc location=absent.mkv ! decodebin", "failed: "},
        {"", "failed: "}}) {
    const Outcome outcome = shell(fmt::format("stereoscope info 'gst:{}'", pipeline));
    EXPECT_EQ(outcome.status, 1) << pipeline;
    EXPECT_THAT(outcome.err, AllOf(HasSubstr(message), Not(HasSubstr("s3cret"))));
  }
}

[[noreturn]] void report_on_live_pipeline() {
  const std::string source =
      "gst:videotestsrc is-live=true ! video/x-raw,format=YUY2,width=64,height=16,framerate=500/1";
  StereoCapture capture(Options{.sources = {source}},
                        {.destination = Destination::none, .real_time = true});
  capture.next(std::chrono::minutes(1));
  eventually([&] { return capture.core().source().counters().delivered > 50; });
  const bool newest = capture.next(std::chrono::minutes(1)).value().index >= 50;
  capture.core().stop();
  const bool flat = heap_growth({source}, soak_pairs(500)) < 0.3;
  std::cerr << "newest " << newest << ", flat " << flat << '\n';
  std::cout.flush();
  std::_Exit(testing::Test::HasFailure() ? 1 : 0);
}

TEST(StreamSoak, APipelinesNewestPairWinsAndMemoryStaysFlat) {
  SKIP_FOR(gstreamer_problem());
  testing::GTEST_FLAG(death_test_style) = "threadsafe";
  EXPECT_EXIT(report_on_live_pipeline(), testing::ExitedWithCode(0), "newest 1, flat 1");
}

}  // namespace
}  // namespace stereoscope::test
