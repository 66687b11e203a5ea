#include "io/guess/readings.hpp"

#include <iostream>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include "base/text.hpp"
#include "base/vectors.hpp"
#include "io/frames/sequence.hpp"
#include "io/guess/likely_patterns.hpp"
#include "support/frames.hpp"
#include "support/testing.hpp"

namespace stereoscope::test {
namespace {

using testing::Each;
using testing::IsEmpty;

/// Warm colours with detail at every scale, from 0 to 1, as blue, green and red.
cv::Mat3f clouds(Size size) {
  cv::RNG random(3);
  cv::Mat3f sum(size.height, size.width, cv::Vec3f(0.25F, 0.45F, 0.55F));
  for (const int scale : {2, 5, 13, 41}) {
    cv::Mat1f coarse(size.height / scale + 2, size.width / scale + 2);
    random.fill(coarse, cv::RNG::UNIFORM, -0.03 * std::sqrt(scale), 0.03 * std::sqrt(scale));
    cv::Mat fine;
    cv::resize(coarse, fine, sum.size());
    cv::cvtColor(fine, fine, cv::COLOR_GRAY2BGR);
    sum += fine;
  }
  return sum;
}

/// What a sensor of this format sees. `noise` is in levels of 255.
Samples sensed(const cv::Mat3f& scene, const RawFormat& format, double noise = 0.7) {
  cv::Mat1f grain(scene.rows, scene.cols * format.channels());
  cv::randn(grain, 0, noise / 255);
  const std::string_view pattern = name_of(format.pattern);
  const auto white = static_cast<float>(format.white());
  return Samples::of(format, [&](int i, int y) {
    const char colour =
        format.pattern == Pattern::rgb ? pattern[i % 3] : pattern[i % 2 + y % 2 * 2];
    const float* pixel = scene[y][i / format.channels()].val;
    const float light = pixel[colour == 'b' ? 0 : colour == 'r' ? 2 : 1] + grain(y, i);
    return static_cast<int>(std::lround(std::clamp(light, 0.0F, 1.0F) * white));
  });
}

/// Frames of a camera that pans.
std::string panning(const cv::Mat3f& scene, const RawFormat& format, int frames,
                    double noise = 0.7) {
  cv::Mat3f wide;
  cv::resize(scene, wide, {format.size.width + 3 * frames, format.size.height + frames}, 0, 0,
             format.size.width < scene.cols ? cv::INTER_AREA : cv::INTER_CUBIC);
  std::string bytes;
  for (int i = 0; i < frames; ++i)
    bytes += sensed(wide(cv::Rect(3 * i, i, format.size.width, format.size.height)), format, noise)
                 .bytes();
  return bytes;
}

class Guess : public testing::Test, public Folder {
 protected:
  std::vector<Reading> guess(const std::string& bytes, const RawOptions& given = {},
                             GivenOptions trust = GivenOptions::doubted) {
    return guess_readings(InputFile(write("frames.raw", bytes)), given, trust);
  }
  std::string best(const std::string& bytes, const RawOptions& given = {}) {
    const std::vector<Reading> readings = guess(bytes, given);
    return readings.empty() ? "nothing" : readings[0].flags();
  }
  static std::string frames_of(const RawFormat& format, int count = 1) {
    return panning(clouds({240, 180}), format, count);
  }
};

TEST_F(Guess, EveryStorageOfAnUnusualSizeComesFirst) {
  int turn = 0;
  for (RawFormat format : every_storage()) {
    if (format.bits == 16 && format.packing == Packing::msb) continue;  // The same as `none`.
    format.size = {216, 132};
    format.pattern = static_cast<Pattern>(turn++ % 5);
    EXPECT_EQ(best(frames_of(format)), Reading{format}.flags());
  }
  const RawFormat colour{{216, 132}, Pattern::rgb};
  EXPECT_EQ(best(frames_of(colour)), Reading{colour}.flags());
}

TEST_F(Guess, RedAndBlueAreOfferedBothWays) {
  const std::vector<Reading> readings = guess(frames_of({{216, 132}, Pattern::gbrg}));
  EXPECT_EQ(readings.at(0).format.pattern, Pattern::gbrg);
  EXPECT_EQ(readings.at(1).format, (RawFormat{{216, 132}, Pattern::grbg}));
  EXPECT_THAT(describe_guesses(readings), HasSubstr("swapped, give --bayer grbg"));
}

TEST_F(Guess, FramesPaddingAHeaderAndACutAreFound) {
  const RawFormat format{{200, 150}, Pattern::rggb, 12};
  const std::string frames = frames_of(format, 4);
  EXPECT_EQ(guess(frames).at(0).format, format);
  EXPECT_EQ(guess(frames).at(0).frames, 4);
  const Reading cut = guess(frames.substr(0, frames.size() - 12345)).at(0);
  EXPECT_EQ(cut.flags(), Reading{format}.flags());
  EXPECT_EQ(cut.leftover_bytes, format.frame_bytes() - 12345);
  EXPECT_EQ(best(std::string(54, 'h') + frames_of(format)), (Reading{format, 54}.flags()));
  const RawFormat padded{{200, 150}, Pattern::rggb, 10, Packing::mipi, 256};
  EXPECT_EQ(best(frames_of(padded, 2)), Reading{padded}.flags());
}

TEST_F(Guess, WhatIsGivenHoldsUnlessAnotherReadingIsClearlyBetter) {
  const std::string bytes = frames_of({{216, 132}, Pattern::rggb, 12});
  for (const Reading& reading : guess(bytes, {.pattern = Pattern::bggr, .bits = 14})) {
    EXPECT_EQ(reading.format.pattern, Pattern::bggr);
    EXPECT_EQ(reading.format.bits, 14);
  }
  EXPECT_EQ(best(bytes, {Size{216, 132}}), "--size 216x132 --bits 12 --bayer rggb");
  EXPECT_EQ(best(bytes, {Size{132, 216}}), "--size 216x132 --bits 12 --bayer rggb");
  const std::vector<Reading> kept = guess(bytes, {Size{132, 216}}, GivenOptions::kept);
  EXPECT_THAT(transformed(kept, [](const Reading& reading) { return reading.format.size; }),
              AllOf(Not(IsEmpty()), Each(Size{132, 216})));
  EXPECT_THAT(guess(bytes, {Size{4000, 3000}}, GivenOptions::kept), IsEmpty());
}

TEST_F(Guess, AnyBytesGiveOnlyReadingsThatFit) {
  const std::string noise = Samples::noise({{101, 100}}).bytes();
  for (const std::size_t length : {1, 63, 64, 257, 1000, 4099, 10100}) {
    for (const std::string& bytes : {noise.substr(0, length), std::string(length, '\0')}) {
      for (const RawOptions& given : {RawOptions{}, {Size{16, 4}}, {.stride = 17, .offset = 5}}) {
        for (const Reading& reading : guess(bytes, given)) {
          check_format(reading.format, "the guess");
          EXPECT_LE(reading.offset + reading.format.used_bytes(), length) << reading.flags();
        }
      }
    }
  }
}

TEST_F(Guess, AHugeFileIsOnlySampled) {
  const RawFormat format{{216, 132}, Pattern::rggb};
  const std::string file = write("huge.raw", frames_of(format));
  // With no disk behind it. To read it all would take hours.
  make_huge(file, format.frame_bytes() * 30'000'000);
  EXPECT_EQ(guess_readings(InputFile(file), {format.size}).at(0).format.size, format.size);
}

TEST_F(Guess, ErrorsOfferFlagsThatOpenTheFile) {
  const std::string file =
      write("a.raw", frames_of({{216, 132}, Pattern::grbg, 10, Packing::mipi}));
  const std::string flags = "--size 216x132 --bits 10 --packing mipi --bayer grbg";
  const Outcome refused = run_stereoscope({"info", file});
  EXPECT_EQ(refused.status, 1);
  EXPECT_THAT(refused.err, HasSubstr("fit: " + flags));
  std::vector<std::string> words{"info", file};
  for (const std::string_view word : split(flags, " ")) words.emplace_back(word);
  EXPECT_EQ(run_stereoscope(words).status, 0);

  const std::string grey =
      write("a.pgm", sensed(clouds({96, 64}), {{96, 64}, Pattern::gbrg}).pgm());
  EXPECT_THAT(log_of([&] { Sequence(grey, {}); }), HasSubstr("--bayer gbrg, or grbg"));
}

/// The same size and storage, and the same pattern but for red and blue.
bool is_right(const Reading& reading, RawFormat truth) {
  if (reading.format.pattern == red_blue_twin(truth.pattern))
    truth.pattern = reading.format.pattern;
  return reading.format == truth && reading.offset == 0;
}

TEST_F(Guess, RealFramesWithoutTheirHeadersComeFirst) {
  SKIP_WITHOUT_DATA();
  const auto expect_first = [&](const std::string& bytes, const RawFormat& truth) {
    const Reading first = guess(bytes).at(0);
    EXPECT_TRUE(is_right(first, truth)) << first.flags() << " for " << to_string(truth);
    std::cout << to_string(truth) << ": " << first.flags() << '\n';
  };
  for (const Pattern pattern : {Pattern::rggb, Pattern::bggr}) {
    expect_first(read_file(data(fmt::format("raw/nikon_four_orders/DSC_1339_768x512_{}.raw",
                                            name_of(pattern)))),
                 {{768, 512}, pattern, 14});
  }
  for (const auto& [source, pattern, bits] :
       {std::tuple{"raw/ros_wide_stereo/derived/left0003.pgm", Pattern::bggr, 8},
        {"raw/ros_wide_stereo/derived/right*.pgm", Pattern::bggr, 8},
        {"raw/ros_doc_stereo_bayer/left_raw.png", Pattern::bggr, 8},
        {"raw/seeing_through_fog/cam_stereo_left.tiff", Pattern::grbg, 12},
        {"stereo/euroc/cam0", Pattern::mono, 8}}) {
    Sequence sequence(data(source), {.pattern = pattern, .bits = bits});
    std::string bytes(sequence.count() * sequence.format().frame_bytes(), 0);
    for (std::size_t i = 0; i < sequence.count(); ++i)
      sequence.read(i,
                    reinterpret_cast<std::uint8_t*>(&bytes[i * sequence.format().frame_bytes()]));
    expect_first(bytes, sequence.format());
  }
}

RawFormat random_format(std::mt19937& random) {
  constexpr std::array<Size, 6> usual{
      {{320, 240}, {640, 480}, {752, 480}, {672, 376}, {1280, 720}, {1344, 376}}};
  const auto pick = [&](const auto& all) { return all.at(random() % all.size()); };
  RawFormat format = random() % 4 == 0 ? RawFormat{} : pick(every_storage());
  if (format.bits == 16 && format.packing == Packing::msb) format.packing = Packing::none;
  const auto width = static_cast<int>(160 + 4 * (random() % 200));
  format.size = random() % 3 == 0
                    ? pick(usual)
                    : Size{width, width * static_cast<int>(40 + random() % 90) / 200 * 2};
  format.pattern = static_cast<Pattern>(random() % 5);
  if (const std::size_t stride = round_up(format.row_bytes(), 64);
      random() % 4 == 0 && stride > format.row_bytes())
    format.padded_stride = stride;
  return format;
}

// STEREOSCOPE_GUESS_TRIALS sets how many.
TEST_F(Guess, RawsMadeFromRealPicturesAreMostlyFirst) {
  SKIP_WITHOUT_DATA();
  std::vector<std::filesystem::path> pictures =
      expand_glob(data("{kodak/*.png,mcmaster/*.tif,middlebury/*/im0.png}"));
  std::ranges::sort(pictures);
  const int trials = parse_number<int>(setting("STEREOSCOPE_GUESS_TRIALS")).value_or(10);
  std::mt19937 random(trials);
  int first = 0;
  int first_with_colours = 0;
  int offered = 0;
  for (int trial = 0; trial < trials; ++trial) {
    const RawFormat truth = random_format(random);
    const int frames = random() % 3 == 0 ? static_cast<int>(2 + random() % 3) : 1;
    const std::filesystem::path& picture = pictures.at(random() % pictures.size());
    cv::Mat3f scene;
    cv::imread(picture.string()).convertTo(scene, CV_32F, 1.0 / 255);
    // Half are linear, as a sensor's samples are.
    if (random() % 2 == 0) cv::pow(scene, 2.2, scene);
    const std::vector<Reading> readings =
        guess(panning(scene, truth, frames, static_cast<double>(random() % 4)));
    const bool right = is_right(readings.at(0), truth);
    first += right ? 1 : 0;
    first_with_colours += right && readings[0].format == truth ? 1 : 0;
    offered += std::ranges::count(readings, truth, &Reading::format) > 0 ? 1 : 0;
    if (right) continue;
    std::cout << fmt::format("{} of {} from {}: {}\n", frames, to_string(truth),
                             picture.filename().string(), describe_guesses(readings));
  }
  std::cout << fmt::format("of {}: {} first, {} with red and blue too, {} offered\n", trials, first,
                           first_with_colours, offered);
  EXPECT_GE(first, 0.8 * trials);
  EXPECT_GE(offered, 0.9 * trials);
}

}  // namespace
}  // namespace stereoscope::test
