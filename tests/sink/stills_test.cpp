// Stereo stills, and that what `export` writes opens again.
#include <nlohmann/json.hpp>
#include <opencv2/imgcodecs.hpp>

#include "base/big_endian.hpp"
#include "support/frames.hpp"
#include "support/videos.hpp"

namespace stereoscope::test {
namespace {

using namespace std::string_literals;

class Stills : public testing::Test, public VideoFolder {
 protected:
  static constexpr int left_grey = 60;
  static constexpr int right_grey = 180;

  Stills() {
    for (const auto& [name, grey] : {std::pair{"l.pgm", left_grey}, {"r.pgm", right_grey}}) {
      const std::string frame = Samples::flat({{32, 16}}, grey, grey, grey).pgm();
      write(name, frame + frame);
    }
  }

  static cv::Mat eye(int grey, int type = CV_8UC3) { return {16, 32, type, cv::Scalar::all(grey)}; }

  static cv::Mat beside(const cv::Mat& first, const cv::Mat& second) {
    cv::Mat both;
    cv::hconcat(first, second, both);
    return both;
  }

  static std::string jpeg_of(const cv::Mat& picture, char marker = 0,
                             const std::string& segment = "") {
    std::vector<std::uint8_t> bytes;
    cv::imencode(".jpg", picture, bytes);
    std::string jpeg(bytes.begin(), bytes.end());
    if (marker != 0)
      jpeg.insert(2, "\xFF"s + marker + big_endian_bytes(segment.size() + 2, 2) + segment);
    return jpeg;
  }

  /// After CIPA DC-007. Each picture has a grey and a viewpoint's number.
  static std::string mpo_of(std::array<std::array<int, 2>, 2> pictures, std::uint32_t type) {
    const auto words = [](std::initializer_list<std::size_t> values) {
      std::string bytes;
      for (const std::size_t value : values) bytes += big_endian_bytes(value, 4);
      return bytes;
    };
    const auto attributes = [&](std::size_t number) {
      return "\0\1"s + words({0xB1010004, 1, number, 0});
    };
    const std::string start = "MPF\0MM\0*\0\0\0\x08"s;
    const std::string second =
        jpeg_of(eye(pictures[1][0]), '\xE2', start + attributes(pictures[1][1]));
    const auto first = [&](std::size_t size) {
      return jpeg_of(eye(pictures[0][0]), '\xE2',
                     start + "\0\2"s + words({0xB0010004, 1, 2, 0xB0020007, 32, 38, 70}) +
                         words({0x20000000 | type, size, 0, 0, type, second.size(), size - 10, 0}) +
                         attributes(pictures[0][1]));
    };
    return first(first(10).size()) + second;
  }

  /// How far the first pair of this source is from the two greys in their places.
  double error_of_eyes(const std::string& source) {
    std::filesystem::remove_all(path("out"));
    output_of("stereoscope export --frames 1 -o out " + source);
    return difference(exported("out"), {beside(eye(left_grey), eye(right_grey))});
  }
};

TEST_F(Stills, MpoAndJpsOpenWithTheEyesTheRightWayRound) {
  constexpr std::uint32_t disparity = 0x020002;
  const cv::Mat crossed = beside(eye(right_grey), eye(left_grey));
  cv::Mat stacked;
  cv::vconcat(eye(left_grey), eye(right_grey), stacked);
  write("usual.MPO", mpo_of({{{left_grey, 1}, {right_grey, 2}}}, disparity));
  write("right_first.jpg", mpo_of({{{right_grey, 2}, {left_grey, 1}}}, disparity));
  write("untyped.mpo", mpo_of({{{left_grey, 0}, {right_grey, 0}}}, 0));
  write("bare.jps", jpeg_of(crossed));
  write("stacked.jps", jpeg_of(stacked, '\xE3', "_JPSJPS_\0\4\0\4\3\1"s));
  for (const char* source : {"usual.MPO", "right_first.jpg", "untyped.mpo", "bare.jps",
                             "bare.jps --split side-by-side", "stacked.jps"})
    EXPECT_LE(error_of_eyes(source), 1) << source;

  write("gain_map.jpg", read_file(path("untyped.mpo")));
  EXPECT_FALSE(
      result_of(shell("stereoscope info gain_map.jpg --json"))["source"].contains("right"));
  const std::string whole = read_file(path("usual.MPO"));
  write("cut.mpo", whole.substr(0, whole.rfind("\xFF\xD8")));
  EXPECT_THAT(shell("stereoscope info cut.mpo").err, HasSubstr("cut.mpo is damaged"));
}

TEST_F(Stills, AnExportedStillOpensAgain) {
  for (const char* name : {"a.png", "a.jpg"}) {
    for (const char* layout : {"top-bottom", "side-by-side --swap-eyes"}) {
      output_of(fmt::format("stereoscope export l.pgm r.pgm --overwrite -o {} --layout {}", name,
                            layout));
      EXPECT_LE(error_of_eyes(name), 1) << name << ' ' << layout;
    }
    EXPECT_LE(difference({cv::imread(path(name))}, {beside(eye(right_grey), eye(left_grey))}), 1);
  }
}

TEST_F(Stills, AnExportedVideoOpensAgain) {
  SKIP_FOR(video_problem());
  for (const auto& [name, layout] : {std::pair{"a.mp4", "side-by-side"},
                                     {"a.mkv", "side-by-side --swap-eyes"},
                                     {"a.mov", "top-bottom --swap-eyes"}}) {
    output_of(
        fmt::format("stereoscope export l.pgm r.pgm --fps 8 -o {} --layout {}", name, layout));
    EXPECT_LE(error_of_eyes(name + " --start 1"s), 4) << name;
    EXPECT_THAT(exported_times("out"), ElementsAre(0.125));
  }
}

TEST_F(Stills, AnAnaglyphIsOnePicture) {
  output_of("stereoscope export l.pgm r.pgm --layout anaglyph-grey -o a.jpeg");
  const cv::Mat anaglyph(16, 32, CV_8UC3, cv::Scalar(right_grey, right_grey, left_grey));
  EXPECT_LE(difference({cv::imread(path("a.jpeg"))}, {anaglyph}), 2);
  EXPECT_FALSE(result_of(shell("stereoscope info a.jpeg --json"))["source"].contains("right"));
}

TEST_F(Stills, AFolderMayHaveJpegsOrOneChannel) {
  const auto both = [](int type, int scale = 1) {
    const cv::Mat pair = beside(eye(left_grey * scale, type), eye(right_grey * scale, type));
    return std::vector{pair, pair};
  };
  for (const auto& [options, expected] : {std::pair{"", both(CV_8UC3)},
                                          {"--grey", both(CV_8U)},
                                          {"--grey --depth 16", both(CV_16U, 257)},
                                          {"--picture-format jpeg", both(CV_8UC3)},
                                          {"--picture-format jpeg --gray", both(CV_8U)}}) {
    output_of("rm -rf out; stereoscope export l.pgm r.pgm -o out "s + options);
    EXPECT_EQ(difference(exported("out"), expected), 0) << options;
  }
  EXPECT_TRUE(read_file(path("out/right_000001.jpg")).starts_with("\xFF\xD8"));
  EXPECT_THAT(shell("stereoscope export l.pgm r.pgm -o out --picture-format jpeg").err,
              HasSubstr("--overwrite"));
  output_of("mv out jpegs");
  EXPECT_EQ(error_of_eyes("jpegs"), 0);
  output_of("stereoscope export 'jpegs/left*' 'jpegs/right*' -o jpegs");
  EXPECT_THAT(shell("stereoscope info jpegs").err, HasSubstr("both PNG and JPEG"));
}

TEST_F(Stills, WhatAStillCannotHoldIsRefused) {
  write("mine.png", "mine");
  for (const auto& [options, message] : {std::pair{"-o mine.png", "--overwrite"},
                                         {"-o a.png --frames 2", "holds one pair"},
                                         {"-o a.png --layout wiggle", "needs two"},
                                         {"-o a.jpg --depth 16", "8 bits"},
                                         {"-o a --picture-format jpeg --depth 16", "8 bits"}}) {
    const Outcome outcome = shell("stereoscope export l.pgm r.pgm "s + options);
    EXPECT_NE(outcome.status, 0);
    EXPECT_THAT(outcome.err, HasSubstr(message));
  }
  EXPECT_EQ(read_file(path("mine.png")), "mine");
}

}  // namespace
}  // namespace stereoscope::test
