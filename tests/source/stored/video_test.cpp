// Video files, against FFmpeg's own pixels and times.
#include <nlohmann/json.hpp>

#include "source/stored/file_reader.hpp"
#include "support/frames.hpp"
#include "support/videos.hpp"

namespace stereoscope::test {
namespace {

using testing::DoubleNear;
using testing::Pointwise;

class VideoFiles : public testing::Test, public VideoFolder {
 protected:
  void SetUp() override { SKIP_FOR(video_problem()); }

  std::unique_ptr<PairReader> open(const std::string& name, const FileOptions& options = {}) {
    return open_files({path(name)}, options);
  }

  /// The raw eyes, side by side.
  static cv::Mat pair_at(PairReader& reader, std::size_t index,
                         std::vector<double>* times = nullptr) {
    FramePool pool(reader.info().buffer_bytes, 1);
    const FramePair pair = reader.read(index, pool.acquire());
    if (times != nullptr && pair.own_time) times->push_back(to_milliseconds(*pair.own_time) / 1000);
    std::vector<cv::Mat> eyes;
    for (std::size_t eye = 0; eye < reader.info().eyes.size(); ++eye) {
      const Frame& frame = pair.eyes.at(eye);
      const RawFormat& format = frame.format;
      eyes.emplace_back(format.size.height, format.size.width,
                        CV_MAKETYPE(format.bits == 8 ? CV_8U : CV_16U, format.channels()),
                        frame.buffer.data() + frame.offset, format.stride());
    }
    cv::Mat both;
    cv::hconcat(eyes, both);
    return both;
  }

  static std::vector<cv::Mat> all_of(PairReader& reader, std::vector<double>* times = nullptr) {
    std::vector<cv::Mat> pairs;
    for (std::size_t i = 0; i < reader.info().pairs; ++i)
      pairs.push_back(pair_at(reader, i, times));
    return pairs;
  }
};

struct VideoCase {
  const char* file;
  const char* coding;
  bool timed = true;
};

class VideoKinds : public VideoFiles, public testing::WithParamInterface<VideoCase> {};

TEST_P(VideoKinds, GiveFfmpegsPixelsAndTimesInAnyOrder) {
  const auto [file, coding, timed] = GetParam();
  make_video(fmt::format("{} {}", coding, file), 30);
  const std::vector<cv::Mat> expected = decoded(file);
  ASSERT_GE(expected.size(), 20);
  const std::unique_ptr<PairReader> reader = open(file, {.split = Split::side_by_side});
  ASSERT_EQ(reader->info().pairs, expected.size());
  for (const std::size_t index : {17, 3, 19, 7, 8, 6, 15, 14, 0, 9, 9})
    EXPECT_EQ(difference({pair_at(*reader, index)}, {expected[index]}), 0) << index;
  std::vector<double> times;
  EXPECT_EQ(difference(all_of(*reader, &times), expected), 0);
  EXPECT_THAT(times,
              Pointwise(DoubleNear(1e-6), timed ? probed_times(file) : std::vector<double>()));
}

INSTANTIATE_TEST_SUITE_P(
    Containers, VideoKinds,
    testing::Values(
        VideoCase{"b_frames.mp4", "-c:v libx264 -g 8 -x264-params b-adapt=0:scenecut=0"},
        VideoCase{"open_gop.mkv", "-c:v libx264 -g 8 -x264-params open-gop=1:b-adapt=0:scenecut=0"},
        VideoCase{"gaps.mkv", "-vf \"select='mod(n,7)'\" -vsync 0 -c:v libx264 -g 5"},
        VideoCase{"hevc.mov", "-c:v libx265 -g 8 -x265-params log-level=0"},
        VideoCase{"mpeg2.ts", "-c:v mpeg2video -g 8 -bf 2"},
        VideoCase{"mjpeg.avi", "-c:v mjpeg -pix_fmt yuvj422p"},
        VideoCase{"bottom_up.avi", "-c:v rawvideo -pix_fmt bgr24"},
        VideoCase{"plain.y4m", "-pix_fmt yuv444p"},
        VideoCase{"bare.h264", "-c:v libx264 -g 8 -x264-params open-gop=1:b-adapt=0:scenecut=0",
                  false},
        VideoCase{"bare.mjpeg", "", false}),
    [](const auto& each) { return replaced(each.param.file, ".", "_"); });

TEST_F(VideoFiles, AnAviWithBFramesAndAnEditListShowFfmpegsFrames) {
  make_video("-c:v libx264 -g 8 a.avi -c:v mpeg4 -bf 2 -g 8 b.avi -c:v libx264 -g 8 whole.mp4", 24);
  output_of("ffmpeg -ss 0.2 -i whole.mp4 -c copy trimmed.mp4");
  for (const char* file : {"a.avi", "b.avi", "trimmed.mp4"}) {
    const std::vector<cv::Mat> expected = decoded(file);
    const std::unique_ptr<PairReader> reader = open(file);
    EXPECT_EQ(difference({pair_at(*reader, 13)}, {expected.at(13)}), 0) << file;
    EXPECT_EQ(difference(all_of(*reader), expected), 0) << file;
    EXPECT_NEAR(reader->info().fps.value_or(0), 25, 0.01) << file;
  }
}

TEST_F(VideoFiles, RangeMatrixAndDepthGiveTheColourThatWasCoded) {
  const cv::Scalar colour(200, 40, 90);
  // The first size is converted in bands. No vector fits the rows of the others.
  for (const auto& [size, matrix, range, pixels] :
       {std::tuple{cv::Size(64, 300), "bt709", "tv", "yuv420p"},
        {{70, 260}, "bt709", "pc", "yuv420p"},
        {{36, 17}, "smpte170m", "tv", "yuv422p"},
        {{36, 16}, "bt2020nc", "tv", "yuv420p10le"}}) {
    write("flat.rgb",
          Samples::flat({{size.width, size.height}, Pattern::rgb}, 200, 40, 90).bytes());
    output_of(fmt::format(
        "ffmpeg -f rawvideo -pix_fmt rgb24 -s {0}x{1} -i flat.rgb -vf scale=out_color_matrix={5}:"
        "out_range={3},format={4} -colorspace {2} -color_range {3} -c:v ffv1 a.mkv",
        size.width, size.height, matrix, range, pixels,
        std::string_view(matrix).substr(0, std::string_view(matrix).find("nc"))));
    const cv::Mat frame = pair_at(*open("a.mkv"), 0);
    const bool deep = std::string_view(pixels).ends_with("10le");
    const cv::Mat expected(size, deep ? CV_16UC3 : CV_8UC3, colour * (deep ? 257 : 1));
    EXPECT_LE(difference({frame}, {expected}), deep ? 2 * 257 : 3) << matrix << ' ' << range;
  }
  make_video("-vf scale=96:300 -c:v libx264 tall.mp4");
  EXPECT_EQ(difference(all_of(*open("tall.mp4")), decoded("tall.mp4", {96, 300})), 0);
}

TEST_F(VideoFiles, TheStatedLayoutPutsEachEyeInItsPlace) {
  make_video("-c:v ffv1 -pix_fmt bgr0 plain.mkv");
  const std::vector<cv::Mat> expected = decoded("plain.mkv");
  const std::string halves = "-filter_complex '[0]crop=64:48:0:0[l];[0]crop=64:48:64:0[r]";
  for (const std::string& words : std::vector<std::string>{
           "-metadata:s:v stereo_mode=left_right",
           halves + ";[r][l]hstack' -metadata:s:v stereo_mode=right_left",
           halves + ";[r][l]vstack' -metadata:s:v stereo_mode=bottom_top",
           "-vf stereo3d=sbsl:icl -metadata:s:v stereo_mode=col_interleaved_lr",
           // FFmpeg 4's filters for alternate frames lose some.
           halves + ";[r][l]vstack' -f rawvideo -pix_fmt bgr0 - | ffmpeg -f rawvideo -pix_fmt bgr0 "
                    "-s 64x48 -r 50 -i - -metadata:s:v stereo_mode=block_rl",
           halves + "' -map '[l]' -map '[r]'",
           halves + "' -map '[r]' -map '[l]' -metadata:s:0 title=Right -metadata:s:1 title=Left"}) {
    output_of("ffmpeg -i plain.mkv " + words + " -c:v ffv1 a.mkv");
    const std::unique_ptr<PairReader> reader = open("a.mkv");
    EXPECT_EQ(reader->info().eyes.size(), 2) << words;
    EXPECT_EQ(difference(all_of(*reader), expected), 0) << words;
  }
  make_video("-c:v libx264 -x264-params frame-packing=4 sei.mp4");
  EXPECT_EQ(open("sei.mp4")->info().eyes.at(1).format.size, (Size{128, 24}));
  EXPECT_THAT(log_of([&] { open("sei.mp4", {.split = Split::side_by_side}); }),
              HasSubstr("--split side-by-side overrules"));
}

TEST_F(VideoFiles, ARotatedVideoStandsAsFfmpegShowsIt) {
  make_video("-c:v png level.mov", 2);
  for (const int degrees : {90, 180, 270}) {
    // FFmpeg 6 brought the first way, and 7 dropped the second.
    output_of(
        fmt::format("ffmpeg -display_rotation {0} -i level.mov -c copy a.mov || "
                    "ffmpeg -i level.mov -c copy -metadata:s:v rotate={0} a.mov",
                    degrees));
    const auto expected = decoded("a.mov", degrees == 180 ? cv::Size(128, 48) : cv::Size(48, 128));
    EXPECT_GT(difference(expected, decoded("level.mov")), 0);
    EXPECT_EQ(difference(all_of(*open("a.mov")), expected), 0) << degrees;
  }
}

TEST_F(VideoFiles, LosslessBayerStaysRaw) {
  for (const auto& [bits, pixels, coding, given] : {std::tuple{8, "bayer_grbg8", "rawvideo", false},
                                                    {16, "bayer_grbg16le", "rawvideo", false},
                                                    {12, "gray12le", "ffv1", true},
                                                    {8, "gray", "libx264 -qp 0", true}}) {
    const RawFormat format{{36, 16}, Pattern::grbg, bits};
    const std::string raw = Samples::noise(format).bytes() + Samples::noise(format, 2).bytes();
    write("a.raw", raw);
    output_of(fmt::format("ffmpeg -f rawvideo -pix_fmt {} -s 36x16 -i a.raw -c:v {} a.nut", pixels,
                          coding));
    const auto reader =
        open("a.nut", {{.pattern = given ? std::optional(Pattern::grbg) : std::nullopt}});
    EXPECT_EQ(reader->info().eyes.at(0).format, format) << pixels;
    EXPECT_EQ(difference(all_of(*reader), frames_in(raw, {36, 16}, bits == 8 ? CV_8U : CV_16U)), 0)
        << pixels;
  }
  const std::string luma = Samples::noise({{36, 16}}).bytes();
  write("a.yuv", luma + std::string(luma.size() / 2, '\x80'));
  output_of(
      "ffmpeg -f rawvideo -pix_fmt yuv420p -s 36x16 -i a.yuv -color_range tv -c:v ffv1 tagged.mkv");
  EXPECT_EQ(difference(all_of(*open("tagged.mkv", {{.pattern = Pattern::grbg}})),
                       frames_in(luma, {36, 16}, CV_8U)),
            0);
  make_video("colour.mp4");
  EXPECT_THAT(error_of([&] { open("colour.mp4", {{.pattern = Pattern::grbg}}); }),
              HasSubstr("already in colour"));
}

TEST_F(VideoFiles, TwoFilesPairByTimeFromTheCommandLine) {
  make_video("-c:v ffv1 -pix_fmt bgr0 both.mkv");
  output_of(
      "ffmpeg -i both.mkv -vf crop=64:48:0:0 -c:v ffv1 './l %d:.mkv' -vf \"crop=64:48:64:0,select="
      "'n-2'\" -vsync 0 -c:v ffv1 r.mkv");
  const Outcome outcome = shell("stereoscope export l*.mkv r.mkv --start 1 -o out");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.err, HasSubstr("1 of 6 frames left out"));
  const std::vector<cv::Mat> all = decoded("both.mkv");
  EXPECT_EQ(difference(exported("out"), {all.at(1), all.at(3), all.at(4), all.at(5)}), 0);
  EXPECT_THAT(exported_times("out"), Pointwise(DoubleNear(1e-6), {0.04, 0.12, 0.16, 0.2}));
}

TEST_F(VideoFiles, DamagedFramesAreLeftOutAndTheRestKeepTheirPlaces) {
  make_video("-c:v libx264 -qp 10 -bf 0 -g 10 -sc_threshold 0 whole.mkv", 30);
  const std::vector<cv::Mat> expected = decoded("whole.mkv");
  const nlohmann::json packet = nlohmann::json::parse(
      output_of("ffprobe -v error -show_packets -of json whole.mkv"))["packets"][14];
  const std::size_t start = std::stoul(packet["pos"].get<std::string>());
  const std::size_t size = std::stoul(packet["size"].get<std::string>());
  const std::string bytes = read_file(path("whole.mkv"));
  // The first loses the whole frame, and the second a part.
  for (const std::size_t at : {start + 4, start + size / 4}) {
    write("damaged.mkv", std::string(bytes).replace(at, size / 2, size / 2, '\xFF'));
    const std::unique_ptr<PairReader> reader = open("damaged.mkv");
    for (std::size_t index = 0; index < expected.size(); ++index) {
      if (index >= 14 && index < 20) {
        EXPECT_THAT(error_of([&] { pair_at(*reader, index); }), HasSubstr("is damaged")) << index;
      } else {
        EXPECT_EQ(difference({pair_at(*reader, index)}, {expected[index]}), 0) << index;
      }
    }
  }

  write("cut.mkv", bytes.substr(0, start + size / 2));
  EXPECT_THAT(log_of([&] {
                EXPECT_EQ(
                    difference(all_of(*open("cut.mkv")), {expected.begin(), expected.begin() + 14}),
                    0);
              }),
              HasSubstr("cut short after 14 frames"));
}

TEST_F(VideoFiles, ADamagedFirstFrameShiftsNoPair) {
  make_video("-q:v 2 %d.jpg", 4);
  output_of("cat ?.jpg >r.mjpeg; (head -c 1500 1.jpg; cat 2.jpg 3.jpg 4.jpg) >l.mjpeg");
  const std::vector<cv::Mat> expected = decoded("r.mjpeg", {256, 48}, CV_8UC3, "-vf split,hstack");
  output_of("stereoscope export l.mjpeg r.mjpeg -o out");
  EXPECT_EQ(difference(exported("out"), {expected.begin() + 1, expected.end()}), 0);
}

TEST_F(VideoFiles, FramesBeforeTheFirstKeyFrameAreReported) {
  make_video("-c:v mpeg2video -g 6 whole.nut", 12);
  output_of("ffmpeg -i whole.nut -ss 0.1 -c copy -copyinkf cut.mkv");
  for (const char* line : {"stereoscope info cut.mkv", "cat cut.mkv | stereoscope info -"})
    EXPECT_THAT(shell(line).err, HasSubstr("frames before its first key frame")) << line;
}

TEST_F(VideoFiles, AWrongChecksumIsNeverPassedOverInSilence) {
  make_video("-c:v ffv1 -level 3 -slicecrc 1 -g 1 whole.mkv");
  EXPECT_EQ(shell("stereoscope histogram whole.mkv").err, "");
  std::string bytes = read_file(path("whole.mkv"));
  bytes.at(bytes.size() * 3 / 5) ^= 1;
  write("damaged.mkv", bytes);
  EXPECT_THAT(shell("stereoscope histogram damaged.mkv").err,
              testing::AnyOf(HasSubstr("CRC mismatch"), HasSubstr("is damaged")));
}

TEST_F(VideoFiles, WhatIsNoVideoIsRefusedByName) {
  output_of("ffmpeg -f lavfi -i sine=d=0.1 sound.mkv");
  EXPECT_THAT(error_of([&] { open("sound.mkv"); }), HasSubstr("has no video track"));
  write("huge.y4m", "YUV4MPEG2 W40000 H8 F25:1 Cmono\nFRAME\n" + std::string(320'000, 'x'));
  EXPECT_THAT(error_of([&] { open("huge.y4m"); }), HasSubstr("is 40000x8"));
  make_video("real.mkv");
  for (const char* text : {"not a video", "ffconcat version 1.0\nfile real.mkv\n"}) {
    write("text.mp4", text);
    EXPECT_THAT(error_of([&] { open("text.mp4"); }), HasSubstr("FFmpeg cannot read"));
  }
}

TEST_F(VideoFiles, TheProgramLoadsFfmpegOnlyForAVideo) {
  SKIP_FOR(needs_linux("LD_DEBUG"));
  make_video("a.mkv %d.png");
  EXPECT_THAT(shell("LD_DEBUG=files stereoscope info a.mkv").err, HasSubstr("libavformat"));
  EXPECT_THAT(shell("LD_DEBUG=files stereoscope info 1.png").err,
              AllOf(HasSubstr("libc.so"), Not(HasSubstr("libavformat")), Not(HasSubstr("libgst"))));
}

}  // namespace
}  // namespace stereoscope::test
