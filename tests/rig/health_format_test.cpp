#include <opencv2/imgcodecs.hpp>

#include "base/optional_parts.hpp"
#include "rig/health/format_findings.hpp"
#include "support/checking.hpp"
#include "support/frames.hpp"

namespace stereoscope::test {
namespace {

using enum Packing;

/// Each finding's code and remedy, for 8-bit `frame` stored one way and read another.
std::string verdict(const cv::Mat& frame, RawFormat stored, RawFormat read, double gain = 1) {
  stored.size = read.size = {frame.cols, frame.rows};
  std::minstd_rand noise(1);
  const int steps = 1 << (stored.bits - 8);
  const std::string bytes = Samples::of(stored, [&](int x, int y) {
                              return cvFloor(gain * (frame.at<std::uint8_t>(y, x) * steps +
                                                     static_cast<int>(noise() % steps)));
                            }).bytes();
  std::string text;
  for (const health::Finding& finding :
       judge_format({view_of(bytes, read).data, bytes.size()}, read, health::FormatSource::options))
    text += fmt::format("{}: {}", name_of(finding.code), finding.remedy);
  return text;
}

RawFormat layout(int bits, Packing packing = none, std::size_t stride = 0) {
  return {{}, Pattern::rggb, bits, packing, stride};
}

cv::Mat demo_part() { return demo_pair()[0](cv::Rect(240, 200, 480, 320)); }

TEST(HealthFormat, TellsEachPackingFromTheOthersOfItsSize) {
  const cv::Mat frame = demo_part();
  for (const auto& [bits, packings] : std::vector<std::pair<int, std::vector<Packing>>>{
           {12, {pfnc, gige, mipi}}, {10, {pfnc, mipi}}, {10, {none, msb, big_endian}}}) {
    for (const Packing stored : packings) {
      for (const Packing read : packings) {
        EXPECT_EQ(verdict(frame, layout(bits, stored), layout(bits, read)),
                  stored == read ? ""
                                 : fmt::format("wrong-packing: Give --bits {} --packing {}.", bits,
                                               name_of(stored)))
            << "read as " << name_of(read);
      }
    }
  }
}

TEST(HealthFormat, TellsBytesWordsAndPackedSamplesApart) {
  const cv::Mat frame = demo_part();
  EXPECT_EQ(verdict(frame, layout(12), layout(8)),
            "wrong-bit-depth: Give --bits 12 --packing none.");
  EXPECT_EQ(verdict(frame, layout(8), layout(12)),
            "wrong-bit-depth: Give --bits 8 --packing none.");
  EXPECT_EQ(verdict(frame, layout(12, mipi), layout(8)),
            "wrong-packing: Give --bits 12 --packing mipi.");
}

TEST(HealthFormat, ADarkSceneIsNotAWrongDepth) {
  EXPECT_EQ(verdict(demo_part(), layout(12), layout(12), 0.15), "");
  EXPECT_EQ(verdict(demo_part(), layout(12, msb), layout(12, msb), 0.15), "");
}

TEST(HealthFormat, FindsPaddingOfAnyLength) {
  for (const std::size_t padding : {1, 2, 32, 160}) {
    for (const auto& [format, row] :
         {std::pair{layout(8), 480}, {layout(12), 960}, {layout(10, mipi), 600}}) {
      const RawFormat padded = layout(format.bits, format.packing, row + padding);
      EXPECT_THAT(
          verdict(demo_part(), padded, format),
          testing::StartsWith(fmt::format("wrong-stride: Give --stride {}", row + padding)));
    }
  }
}

TEST(HealthFormat, FoliagesGreensDoNotPassForAShear) {
  SKIP_WITHOUT_DATA();
  // Its diagonal neighbours are more alike than any others.
  const cv::Mat3b garden = cv::imread(data("stereo/boofcv_bumblebee2/garden01_left.jpg"));
  cv::Mat1b mosaic(garden.size());
  for (int y = 0; y < mosaic.rows; ++y) {
    for (int x = 0; x < mosaic.cols; ++x) mosaic(y, x) = garden(y, x)[2 - x % 2 - y % 2];
  }
  EXPECT_EQ(verdict(mosaic, layout(8), layout(8)), "");
  EXPECT_THAT(verdict(mosaic, layout(8, none, 672), layout(8)), HasSubstr("--stride 672,"));
}

TEST(HealthFormat, RealRawFilesAreSoundAsTheirOwnersDescribeThem) {
  SKIP_FOR(why_missing(OptionalPart::libraw));
  SKIP_WITHOUT_DATA();
  const std::string fog = data("raw/seeing_through_fog/cam_stereo_left.tiff");
  for (const Words& file :
       {Words{data("raw/dng/colorchart.dng")},
        {data("raw/nikon_four_orders/DSC_1339_768x512_bggr.raw"), "--bits", "14"},
        {fog, "--bits", "12", "--bayer", "grbg"}}) {
    EXPECT_THAT(check(file).codes, testing::IsEmpty()) << file[0];
  }
  EXPECT_THAT(check({fog, "--bayer", "rggb"}).codes,
              ElementsAre("wrong-bit-depth", "wrong-bayer-pattern"));
}

}  // namespace
}  // namespace stereoscope::test
