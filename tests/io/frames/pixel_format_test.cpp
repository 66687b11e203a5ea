#include "image/pixel_format.hpp"

#include "io/frames/format_choice.hpp"
#include "support/frames.hpp"
#include "support/testing.hpp"

namespace stereoscope::test {
namespace {

using namespace std::string_literals;

TEST(Unpacking, GivesTheValuesOfTheStandardsExamples) {
  const std::vector<int> ten{0x2A5, 0x15A, 0x3C3, 0x03C};
  const std::vector<int> twelve{0xABC, 0x123, 0xF0E, 0x5A7};
  const std::vector<int> fourteen{0x2ABC, 0x1234, 0x3F0E, 0x05A7};
  const auto values = [](const std::string& bytes, int bits, Packing packing) {
    return Samples::read(view_of(bytes, {{4, 1}, Pattern::mono, bits, packing})).values;
  };
  EXPECT_EQ(values("\xA5\x6A\x35\x3C\x0F", 10, Packing::pfnc), ten);
  EXPECT_EQ(values("\xBC\x3A\x12\x0E\x7F\x5A", 12, Packing::pfnc), twelve);
  EXPECT_EQ(values("\xA9\x21\x56\xF0\x03\x0F", 10, Packing::gige), ten);
  EXPECT_EQ(values("\xAB\x3C\x12\xF0\x7E\x5A", 12, Packing::gige), twelve);
  EXPECT_EQ(values("\xA9\x56\xF0\x0F\x39", 10, Packing::mipi), ten);
  EXPECT_EQ(values("\xAB\x12\x3C\xF0\x5A\x7E", 12, Packing::mipi), twelve);
  EXPECT_EQ(values("\xA5\x02\x5A\x01\xC3\x03\x3C\x00"s, 10, Packing::none), ten);
  EXPECT_EQ(values("\xBC\x0A\x23\x01\x0E\x0F\xA7\x05", 12, Packing::none), twelve);
  EXPECT_EQ(values("\xBC\x2A\x34\x12\x0E\x3F\xA7\x05", 14, Packing::none), fourteen);
  EXPECT_EQ(values("\x40\xA9\x80\x56\xC0\xF0\x00\x0F"s, 10, Packing::msb), ten);
  EXPECT_EQ(values("\xC0\xAB\x30\x12\xE0\xF0\x70\x5A", 12, Packing::msb), twelve);
  EXPECT_EQ(values("\xF0\xAA\xD0\x48\x38\xFC\x9C\x16", 14, Packing::msb), fourteen);
  EXPECT_EQ(values("\x6A\xA9\x95\x56\xFC\xF0\x03\x0F", 10, Packing::msb), ten);
  EXPECT_EQ(values("\xCA\xAB\x31\x12\xEF\xF0\x75\x5A", 12, Packing::msb), twelve);
  EXPECT_EQ(values("\x0A\xBC\x01\x23\x0F\x0E\x05\xA7", 12, Packing::big_endian), twelve);
}

TEST(PixelFormatNames, CoverGenICamV4l2AndRos) {
  EXPECT_EQ(pixel_format_named("BayerRG12p"), (PixelFormat{Pattern::rggb, 12, Packing::pfnc}));
  EXPECT_EQ(pixel_format_named("BayerGB10Packed"), (PixelFormat{Pattern::gbrg, 10, Packing::gige}));
  EXPECT_EQ(pixel_format_named("Mono8"), (PixelFormat{Pattern::mono, 8}));
  EXPECT_EQ(pixel_format_named("pRAA"), (PixelFormat{Pattern::rggb, 10, Packing::mipi}));
  EXPECT_EQ(pixel_format_named("pgAA"), (PixelFormat{Pattern::grbg, 10, Packing::mipi}));
  EXPECT_EQ(pixel_format_named("pGAA"), (PixelFormat{Pattern::gbrg, 10, Packing::mipi}));
  EXPECT_EQ(pixel_format_named("BA81"), (PixelFormat{Pattern::bggr, 8}));
  EXPECT_EQ(pixel_format_named("BA10"), (PixelFormat{Pattern::grbg, 10}));
  EXPECT_EQ(pixel_format_named("bayer_rggb16"), (PixelFormat{Pattern::rggb, 16}));
  EXPECT_EQ(pixel_format_named("BayerXY8"), std::nullopt);
}

TEST(FileNames, GiveSizeDepthAndPatternOnlyWhereTheySaySo) {
  const RawOptions named = options_in_name("scene_2592x1536_8bit_GRBG.raw");
  EXPECT_EQ(named.size, (Size{2592, 1536}));
  EXPECT_EQ(named.bits, 8);
  EXPECT_EQ(named.pattern, Pattern::grbg);
  const RawOptions chessboard = options_in_name("board_9x6_raw12.raw");
  EXPECT_FALSE(chessboard.size || chessboard.bits || chessboard.pattern);
}

}  // namespace
}  // namespace stereoscope::test
