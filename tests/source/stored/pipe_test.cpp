// Standard input and named pipes, fed by FFmpeg.
#include <fstream>
#include <nlohmann/json.hpp>
#include <stereoscope/capture.hpp>

#include "support/frames.hpp"
#include "support/videos.hpp"

namespace stereoscope::test {
namespace {

class Pipes : public testing::Test, public VideoFolder {};

TEST_F(Pipes, RawFramesComeWholeAndAPartIsReported) {
  const RawFormat format{{64, 16}, Pattern::rggb, 12, Packing::mipi, 100};
  std::string frames = "header";
  for (unsigned seed = 1; seed <= 5; ++seed) frames += Samples::noise(format, seed).bytes();
  write("frames.raw", frames);
  const std::string options =
      " --size 64x16 --pixel-format pRCC --stride 100 --offset 6 --split top-bottom --start 1";
  output_of("stereoscope export frames.raw -o file" + options);
  const Outcome piped =
      shell("(cat frames.raw; echo more) | stereoscope export - -o pipe" + options);
  ASSERT_EQ(piped.status, 0) << piped.err;
  EXPECT_THAT(piped.err, HasSubstr("the last 5 bytes are not a whole frame"));
  EXPECT_EQ(exported("pipe").size(), 4);
  EXPECT_EQ(difference(exported("pipe"), exported("file")), 0);

  for (const auto& [line, message] :
       {std::pair{"stereoscope info - <frames.raw", "give --size"},
        {"true | stereoscope info -", "standard input is empty"},
        {"stereoscope info - --size 640x480 <frames.raw", "ended before a whole frame"},
        {"stereoscope export - --size 64x16 --start 9 -o none <frames.raw", "lower --start"},
        {"stereoscope info - frames.raw", "one source is a pipe"}}) {
    const Outcome refused = shell(line);
    EXPECT_NE(refused.status, 0) << line;
    EXPECT_THAT(refused.err, HasSubstr(message));
  }
}

TEST_F(Pipes, ContainersGiveFfmpegsPixelsAndTimes) {
  SKIP_FOR(video_problem());
  make_video(
      "a.y4m -c:v libx264 -metadata:s:v stereo_mode=left_right a.mkv -c:v libx264 a.ts "
      "-f image2pipe -c:v ppm a.pictures",
      12);
  for (const std::string kind : {"y4m", "mkv", "ts", "pictures"}) {
    output_of(fmt::format("cat a.{0} | stereoscope export - -o {0}/ {1}", kind,
                          kind == "mkv" ? "" : "--split side-by-side"));
    EXPECT_TRUE(std::filesystem::exists(path(kind + "/right_000011.png"))) << kind;
    EXPECT_EQ(difference(exported(kind), decoded("a." + kind)), 0) << kind;
    EXPECT_THAT(
        exported_times(kind),
        testing::Pointwise(testing::DoubleNear(1e-6),
                           kind == "pictures" ? std::vector<double>() : probed_times("a." + kind)));
  }
}

TEST_F(Pipes, OneProgramCanFeedBothEyesAndALostFrameShiftsNothing) {
  SKIP_FOR(needs_linux("named pipes"));
  SKIP_FOR(video_problem());
  make_video("-vf scale=512:192 -c:v ffv1 -pix_fmt bgr0 both.mkv");
  // It opens the right eye's pipe first, and a frame is more than a pipe holds.
  const Outcome outcome = shell(
      "mkfifo l r; ffmpeg -i both.mkv -vf \"crop=256:192:256:0,select='n-2'\" -vsync 0 -c:v "
      "rawvideo "
      "-f nut r -vf crop=256:192:0:0 -c:v rawvideo -f nut l & stereoscope export l r -o out");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.err, HasSubstr("leaving out frame 2 of l"));
  std::vector<cv::Mat> expected = decoded("both.mkv", {512, 192});
  expected.erase(expected.begin() + 2);
  EXPECT_EQ(difference(exported("out"), expected), 0);
}

TEST_F(Pipes, FastStreamsThatStateNoRateStayInStep) {
  SKIP_FOR(needs_linux("named pipes"));
  SKIP_FOR(video_problem());
  make_video("-vf setpts=N/100/TB -r 100 -c:v libx264 -qp 0 l.ts", 8);
  output_of("ffmpeg -i l.ts -vf \"select='n-3'\" -vsync 0 -c:v libx264 -qp 0 r.ts");
  output_of("stereoscope export <(cat l.ts) <(cat r.ts) -o out");
  EXPECT_EQ(difference(exported("out"), decoded("r.ts", {256, 48}, CV_8UC3, "-vf split,hstack")),
            0);
}

TEST_F(Pipes, ADamagedJpegTakesOnlyItsOwnPairWithIt) {
  SKIP_FOR(needs_linux("named pipes"));
  SKIP_FOR(video_problem());
  make_video("-q:v 2 %d.jpg", 4);
  output_of("cat ?.jpg >r.mjpeg; (cat 1.jpg; head -c 1500 2.jpg; cat 3.jpg 4.jpg) >l.mjpeg");
  const Outcome outcome = shell("stereoscope export <(cat l.mjpeg) <(cat r.mjpeg) -o out");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.err, HasSubstr("leaving out pair 1"));
  std::vector<cv::Mat> expected = decoded("r.mjpeg", {256, 48}, CV_8UC3, "-vf split,hstack");
  expected.erase(expected.begin() + 1);
  EXPECT_EQ(difference(exported("out"), expected), 0);
}

TEST_F(Pipes, TheWindowAndTheRecorderTakeEyesInTurn) {
  write("frames", Samples::noise({{32, 16 * 8}}).bytes());
  const std::string source = " - --size 32x16 --split alternate --json <frames";
  EXPECT_EQ(result_of(shell("stereoscope record -o a.mcap" + source)).at("pairs_written"), 4);
  output_of("stereoscope export a.mcap --grey -o out");
  const std::vector<cv::Mat> eyes = frames_in(read_file(path("frames")), {32, 16}, CV_8U);
  cv::Mat last;
  cv::hconcat(eyes.at(6), eyes.at(7), last);
  EXPECT_EQ(difference({exported("out").at(3)}, {last}), 0);
  SKIP_FOR(setting("DISPLAY").empty() ? "there is no display" : "");
  EXPECT_EQ(result_of(shell("\"$ours\"" + source)).at("pairs_shown"), 4);
}

TEST_F(Pipes, ASilentWriterDoesNotHoldUpTheEnd) {
  SKIP_FOR(needs_linux("named pipes"));
  make_fifo(path("pipe"));
  std::fstream writer(path("pipe"), std::ios::in | std::ios::out);
  writer << std::string(64 * 64 + 100, 'x') << std::flush;
  StereoCapture capture(parse_options({path("pipe"), "--size", "64x64", "--engine", "cpu"}));
  EXPECT_TRUE(capture.next(std::chrono::minutes(1)));
  EXPECT_FALSE(capture.next(std::chrono::milliseconds(50)));
  EXPECT_FALSE(capture.finished());
  EXPECT_EQ(capture.pair_count(), 0);
  EXPECT_THAT(error_of([&] { capture.seek(0); }), HasSubstr("only stored pairs"));
}

}  // namespace
}  // namespace stereoscope::test
