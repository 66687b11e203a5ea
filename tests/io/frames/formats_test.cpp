#include <tiffio.h>

#include <cmath>
#include <opencv2/imgcodecs.hpp>
#include <random>

#include "base/optional_parts.hpp"
#include "io/frames/sequence.hpp"
#include "support/frames.hpp"
#include "support/testing.hpp"

namespace stereoscope::test {
namespace {

std::vector<int> frame_of(Sequence& sequence, std::size_t index) {
  std::vector<std::uint8_t> bytes(sequence.format().frame_bytes());
  sequence.read(index, bytes.data());
  return Samples::read({bytes.data(), sequence.format()}).values;
}

cv::Mat to_mat(const Samples& samples) {
  cv::Mat mat;
  cv::Mat(samples.values)
      .reshape(1, samples.format.size.height)
      .convertTo(mat, samples.format.bits == 8 ? CV_8U : CV_16U);
  return mat;
}

std::string little_endian(std::uint64_t value, int bytes) {
  std::string text;
  for (int i = 0; i < bytes; ++i) text += static_cast<char>(value >> (8 * i));
  return text;
}

std::string ser_header(const RawFormat& format, int colour, int frames) {
  std::string header = "LUCAM-RECORDER";
  for (const int field : {0, colour, 0, format.size.width, format.size.height, format.bits, frames})
    header += little_endian(field, 4);
  return header + std::string(120, ' ') + little_endian(1, 8) + little_endian(1, 8);
}

/// Rows that resemble each other, as a picture's do.
Samples scene(const RawFormat& format) {
  std::mt19937 random(5);
  std::vector<int> columns(format.size.width);
  for (int& column : columns) column = static_cast<int>(random() % 200);
  return Samples::of(format,
                     [&](int x, int y) { return (columns[x] + y / 16) << (format.bits - 8); });
}

class Formats : public testing::Test, public Folder {};

TEST_F(Formats, HeaderlessFilesOfAnyLayoutReadBack) {
  std::mt19937 random(11);
  const std::vector<RawFormat> storages = every_storage();
  for (unsigned round = 0; round < 200; ++round) {
    RawFormat format = storages[random() % storages.size()];
    format.size = {4 + static_cast<int>(random() % 60), 4 + static_cast<int>(random() % 20)};
    format.padded_stride =
        round % 2 == 0 && format.size.width % 4 == 0 ? 0 : format.row_bytes() + random() % 9;
    const std::size_t offset = random() % 50;
    const Samples second = Samples::noise(format, round);
    const std::string file = write(
        "frames.raw", std::string(offset, 'h') + Samples::noise(format).bytes() + second.bytes());
    Sequence sequence(file, {format.size, Pattern::mono, format.bits, format.packing,
                             format.padded_stride, offset});
    ASSERT_EQ(sequence.count(), 2) << to_string(format);
    ASSERT_EQ(frame_of(sequence, 1), second.values) << to_string(format);
  }
}

TEST_F(Formats, APfncRowMayEndOnAnyByte) {
  // Six samples of 10 bits take seven and a half bytes.
  const Samples samples = Samples::noise({{6, 4}, Pattern::mono, 10, Packing::pfnc, 8});
  Sequence sequence(write("odd.raw", samples.bytes()),
                    {Size{6, 4}, Pattern::mono, 10, Packing::pfnc, 8});
  EXPECT_EQ(frame_of(sequence, 0), samples.values);
}

TEST_F(Formats, SwappedBytesInAPictureAreUndoneAsTheHintSays) {
  cv::imwrite(path("swapped.png"), cv::Mat1w(8, 8, 0xBC0A));
  EXPECT_THAT(log_of([&] { Sequence(path("swapped.png"), {.bits = 12}); }),
              HasSubstr("big-endian"));
  Sequence sequence(path("swapped.png"), {.bits = 12, .packing = Packing::big_endian});
  EXPECT_EQ(frame_of(sequence, 0).front(), 0x0ABC);
}

TEST_F(Formats, TiffPagesThatAreLeftOutAreReported) {
  const cv::Mat page = cv::Mat1b(32, 32, 7);
  const cv::Mat thumbnail = cv::Mat1b(8, 8, 7);
  const auto log_for = [&](const std::vector<cv::Mat>& pages, std::size_t cut, std::size_t count) {
    cv::imwrite(path("stack.tif"), pages);
    std::filesystem::resize_file(path("stack.tif"),
                                 std::filesystem::file_size(path("stack.tif")) - cut);
    return log_of([&] { EXPECT_EQ(Sequence(path("stack.tif"), {}).count(), count); });
  };
  EXPECT_EQ(log_for({page, page, thumbnail}, 0, 2), "");
  EXPECT_THAT(log_for({page, thumbnail, page}, 0, 1), HasSubstr("of another size"));
  EXPECT_THAT(log_for({page, page, page}, 100, 2), HasSubstr("damaged"));
}

TEST_F(Formats, FourChannelsInNumPyAreNotTakenForNarrowFrames) {
  SKIP_FOR(python_problem());
  run_python("import sys, numpy; numpy.save(sys.argv[1], numpy.zeros((8, 8, 4), 'u1'))",
             path("rgba.npy"));
  EXPECT_THAT(error_of([&] { Sequence(path("rgba.npy"), {}); }), HasSubstr("RGBA"));
}

TEST_F(Formats, SerTimesRunOnFromFileToFile) {
  const Samples frame = Samples::noise({{8, 8}});
  for (const std::uint64_t second : {1, 3}) {
    write(fmt::format("takes/{}.ser", second),
          ser_header(frame.format, 0, 2) + frame.bytes() + frame.bytes() +
              little_endian(second * 10'000'000, 8) + little_endian((second + 1) * 10'000'000, 8));
  }
  const std::vector<Duration> times = Sequence(path("takes"), {}).times();
  ASSERT_EQ(times.size(), 4);
  EXPECT_EQ(times[3] - times[0], std::chrono::seconds(3));
}

TEST_F(Formats, AnOddFileIsReportedOnceHoweverOftenItPlays) {
  const Samples frame = Samples::noise({{8, 8}});
  write("takes/1.ser", ser_header(frame.format, 0, 1) + frame.bytes());
  write("takes/2.ser", ser_header(frame.format, 0, 900) + frame.bytes());
  const std::string log = log_of([&] {
    Sequence sequence(path("takes"), {});
    for (const std::size_t index : {0, 1, 0, 1}) EXPECT_EQ(frame_of(sequence, index), frame.values);
  });
  EXPECT_THAT(log, HasSubstr("2.ser: it says it has 900 frames"));
  EXPECT_EQ(log.find("900 frames"), log.rfind("900 frames"));
}

TEST_F(Formats, RawFramesWinOverAsManyPreviews) {
  const Samples frame = scene({{64, 48}});
  write("take/1.pgm", frame.pgm());
  cv::imwrite(path("take/1.jpg"), cv::Mat1b(8, 8, 7));
  EXPECT_EQ(Sequence(path("take"), {}).format().size, frame.format.size);
}

TEST_F(Formats, ALastFrameCutShortIsReportedAndLeftOut) {
  const std::string frame = scene({{64, 48}}).bytes();
  const std::string file = write("cut.raw", frame + frame + frame.substr(0, 1000));
  EXPECT_THAT(log_of([&] {
                EXPECT_EQ(Sequence(file, {Size{64, 48}}).count(), 2);
              }),
              HasSubstr("the last 1000 bytes"));
}

TEST_F(Formats, AWrongSizeIsRefusedWithTheLayoutsThatFit) {
  const std::string file =
      write("frame.raw", scene({{752, 480}, Pattern::mono, 12, Packing::mipi}).bytes());
  EXPECT_THAT(
      error_of([&] {
        Sequence(file, {Size{640, 480}});
      }),
      AllOf(HasSubstr("do not divide"), HasSubstr("--size 752x480 --bits 12 --packing mipi")));
  EXPECT_THAT(error_of([&] { Sequence(file, {}); }), HasSubstr("Give --size"));
}

TEST_F(Formats, WordsAreNotTakenForTwiceAsManyFramesOfBytes) {
  std::mt19937 random(7);
  const std::string file =
      write("deep_64x48.raw", Samples::of({{64, 48}, Pattern::mono, 14}, [&](int x, int /*y*/) {
                                return 3000 + 20 * x + static_cast<int>(random() % 200);
                              }).bytes());
  EXPECT_THAT(error_of([&] { Sequence(file, {}); }), HasSubstr("Give --bits 10 to 16"));
  EXPECT_EQ(Sequence(file, {.bits = 14}).count(), 1);
  const std::string bytes = write("noise_64x48.raw", Samples::noise({{64, 48}}).bytes());
  EXPECT_THAT(log_of([&] { Sequence(bytes, {}); }), HasSubstr("assuming 8 bits"));
}

TEST_F(Formats, WhatANameSaysIsUsedAndLogged) {
  const std::string file =
      write("scene_32x16_12bit_GRBG.raw", Samples::noise({{32, 16}, Pattern::mono, 12}).bytes());
  EXPECT_THAT(log_of([&] {
                EXPECT_EQ(Sequence(file, {}).format(), (RawFormat{{32, 16}, Pattern::grbg, 12}));
              }),
              HasSubstr("assuming 32x16, 12 bits, grbg"));
}

TEST_F(Formats, PgmKeepsCommentsDepthAndEveryImage) {
  const RawFormat format{{6, 4}, Pattern::mono, 12};
  const Samples blank_first = Samples::of(format, [](int x, int y) { return 0x0A20 + x + y; });
  const Samples second = Samples::noise(format);
  Sequence sequence(
      write("two.pgm", "P5 # a comment\n# 9 9\n" + blank_first.pgm().substr(3) + second.pgm()), {});
  EXPECT_EQ(sequence.format().white(), 4095);
  EXPECT_EQ(frame_of(sequence, 0), blank_first.values);
  EXPECT_EQ(frame_of(sequence, 1), second.values);
}

TEST_F(Formats, PngAndTiffKeepEverySample) {
  for (const std::string name : {"frame.png", "frame.tiff"}) {
    for (const int bits : {8, 16}) {
      const Samples samples = Samples::noise({{21, 10}, Pattern::mono, bits});
      cv::imwrite(path(name), to_mat(samples));
      Sequence sequence(path(name), {});
      EXPECT_EQ(frame_of(sequence, 0), samples.values) << name << ' ' << bits;
    }
  }
}

TEST_F(Formats, ThreeEqualChannelsAreAMosaicAndOthersAreColour) {
  const Samples mosaic = Samples::flat({{32, 32}, Pattern::rggb}, 200, 100, 20);
  cv::Mat tripled;
  cv::merge(std::vector(3, to_mat(mosaic)), tripled);
  cv::imwrite(path("mosaic.png"), tripled);
  Sequence sequence(path("mosaic.png"), {.pattern = Pattern::rggb});
  EXPECT_EQ(frame_of(sequence, 0), mosaic.values);
  EXPECT_THAT(log_of([&] { Sequence(path("mosaic.png"), {}); }),
              HasSubstr("looks like a Bayer mosaic"));

  cv::imwrite(path("colour.png"), cv::Mat3b(4, 4, {30, 20, 10}));
  Sequence colour(path("colour.png"), {});
  EXPECT_EQ(frame_of(colour, 0), Samples::flat({{4, 4}, Pattern::rgb}, 10, 20, 30).values);
  EXPECT_THAT(error_of([&] { Sequence(path("colour.png"), {.pattern = Pattern::rggb}); }),
              HasSubstr("already in colour"));
}

TEST_F(Formats, NumPysOwnStacksAreRead) {
  SKIP_FOR(python_problem());
  run_python(
      "import numpy, sys; numpy.save(sys.argv[1], numpy.arange(120, dtype='>u2').reshape(3, 5, 8) "
      "* 500)",
      path("stack.npy"));
  Sequence sequence(path("stack.npy"), {});
  EXPECT_EQ(sequence.count(), 3);
  EXPECT_EQ(frame_of(sequence, 2),
            Samples::of({{8, 5}}, [](int x, int y) { return (80 + 8 * y + x) * 500; }).values);
}

TEST_F(Formats, SerGivesPatternDepthAndTimes) {
  const Samples samples = scene({{16, 8}, Pattern::gbrg, 12});
  Sequence sequence(
      write("sky.ser", ser_header(samples.format, 10, 2) + samples.bytes() + samples.bytes() +
                           little_endian(638'000'000'000'000'000, 8) +
                           little_endian(638'000'000'000'400'000, 8)),
      {});
  EXPECT_EQ(sequence.format(), samples.format);
  EXPECT_EQ(frame_of(sequence, 1), samples.values);
  EXPECT_EQ(sequence.times().at(1) - sequence.times().at(0), std::chrono::milliseconds(40));

  const std::string miscounted =
      write("cut.ser", ser_header(samples.format, 10, 900) + samples.bytes());
  EXPECT_THAT(log_of([&] { EXPECT_EQ(Sequence(miscounted, {}).count(), 1); }),
              HasSubstr("says it has 900 frames"));
}

// NOLINTBEGIN(*-vararg): libtiff's interface
void write_dng(const std::string& path, const Samples& samples,
               const std::array<float, 4>& blacks = {256, 256, 256, 256}) {
  const std::unique_ptr<TIFF, void (*)(TIFF*)> tiff(TIFFOpen(path.c_str(), "w"), TIFFClose);
  const std::array<std::uint8_t, 4> version{1, 4, 0, 0};
  const std::array<std::uint16_t, 2> repeat{2, 2};
  const std::array<std::uint8_t, 4> green_red_blue_green{1, 0, 2, 1};
  const std::array<float, 3> neutral{0.5F, 1, 0.8F};
  const std::uint32_t white = 4000;
  TIFFSetField(tiff.get(), TIFFTAG_IMAGEWIDTH, samples.format.size.width);
  TIFFSetField(tiff.get(), TIFFTAG_IMAGELENGTH, samples.format.size.height);
  TIFFSetField(tiff.get(), TIFFTAG_BITSPERSAMPLE, 16);
  TIFFSetField(tiff.get(), TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_CFA);
  TIFFSetField(tiff.get(), TIFFTAG_MAKE, "Test");
  TIFFSetField(tiff.get(), TIFFTAG_DNGVERSION, version.data());
  TIFFSetField(tiff.get(), TIFFTAG_CFAREPEATPATTERNDIM, repeat.data());
  TIFFSetField(tiff.get(), TIFFTAG_CFAPATTERN, 4, green_red_blue_green.data());
  TIFFSetField(tiff.get(), TIFFTAG_ASSHOTNEUTRAL, 3, neutral.data());
  TIFFSetField(tiff.get(), TIFFTAG_BLACKLEVELREPEATDIM, repeat.data());
  TIFFSetField(tiff.get(), TIFFTAG_BLACKLEVEL, 4, blacks.data());
  TIFFSetField(tiff.get(), TIFFTAG_WHITELEVEL, 1, &white);
  std::string bytes = samples.bytes();
  TIFFWriteEncodedStrip(tiff.get(), 0, bytes.data(), std::ssize(bytes));
}
// NOLINTEND(*-vararg)

TEST_F(Formats, DngGivesPatternLevelsAndWhiteBalance) {
  SKIP_FOR(why_missing(OptionalPart::libraw));
  const Samples samples = Samples::noise({{64, 48}, Pattern::grbg, 12, Packing::none, 0, 4000});
  write_dng(path("frame.dng"), samples);
  Sequence sequence(path("frame.dng"), {});
  EXPECT_EQ(sequence.format().pattern, Pattern::grbg);
  EXPECT_EQ(frame_of(sequence, 0), samples.values);
  EXPECT_EQ(sequence.levels().value().black, 256);
  EXPECT_EQ(sequence.levels()->white, 4000);
  EXPECT_THAT(sequence.levels()->red_blue_gains,
              ElementsAre(testing::DoubleNear(2, 1e-3), testing::DoubleNear(1.25, 1e-3)));
}

TEST_F(Formats, BlackAndWhiteHoldForEachCellAndEachDng) {
  SKIP_FOR(why_missing(OptionalPart::libraw));
  const std::vector<std::array<float, 4>> blacks{{256, 400, 300, 256}, {1024, 1024, 1024, 1024}};
  const auto black_over_white = [](const std::array<float, 4>& black) {
    return Samples::of({{64, 48}, Pattern::grbg, 12}, [&](int x, int y) {
      return y < 24 ? static_cast<int>(black.at(y % 2 * 2 + x % 2)) : 4000;
    });
  };
  for (const std::size_t i : {0, 1})
    write_dng(path(fmt::format("{}.dng", i)), black_over_white(blacks[i]), blacks[i]);
  Sequence sequence(path(), {});
  EXPECT_EQ(sequence.levels().value().black, 256);
  for (const std::size_t i : {0, 1})
    EXPECT_EQ(frame_of(sequence, i), black_over_white({256, 256, 256, 256}).values);
}

TEST_F(Formats, ASizeThatFitsButShearsIsDoubted) {
  const std::string file =
      write("frame.raw", Samples::of({{320, 240}}, [](int x, int y) {
                           return static_cast<int>(100 + 50 * std::sin(x * x / 2000.0) +
                                                   30 * std::sin(x / 7.0)) +
                                  y / 16;
                         }).bytes());
  EXPECT_THAT(log_of([&] {
                Sequence(file, {Size{240, 320}, Pattern::rggb});
              }),
              AllOf(HasSubstr("sheared"), HasSubstr("fit: --size 320x240")));
  EXPECT_EQ(log_of([&] { Sequence(file, {Size{320, 240}, Pattern::rggb}); }), "");
}

TEST_F(Formats, ColoursAndByteOrderInANameAreReadOrRefused) {
  for (const auto& [name, format] :
       {std::pair("s_32x16_rgb8.raw", RawFormat{{32, 16}, Pattern::rgb}),
        {"s_32x16_16bit_big-endian.raw", {{32, 16}, Pattern::mono, 16, Packing::big_endian}}}) {
    EXPECT_EQ(Sequence(write(name, Samples::noise(format).bytes()), {}).format(), format);
  }
  const std::string yuv = write("s_32x16_I420.yuv", std::string(1536, 'a'));
  EXPECT_THAT(error_of([&] { Sequence(yuv, {}); }), HasSubstr("is i420 by its name"));
  EXPECT_EQ(Sequence(yuv, {.pattern = Pattern::mono}).count(), 3);
}

TEST_F(Formats, ATypedByteOrderOverrulesAPgms) {
  const Samples samples = Samples::noise({{8, 8}, Pattern::mono, 12});
  const std::string file = write("little.pgm", "P5 8 8 4095\n" + samples.bytes());
  EXPECT_THAT(log_of([&] { Sequence(file, {}); }), HasSubstr("--packing none"));
  Sequence sequence(file, {.packing = Packing::none});
  EXPECT_EQ(frame_of(sequence, 0), samples.values);
}

TEST_F(Formats, ABlackFirstFrameHidesNoWrongDepth) {
  const RawFormat format{{16, 8}, Pattern::mono, 16};
  const Samples black = Samples::flat(format, 0, 0, 0);
  const Samples bright = Samples::of(format, [](int x, int /*y*/) { return 30'000 + 301 * x; });
  const std::string ser = write(
      "a.ser", ser_header({format.size, Pattern::mono, 12}, 0, 2) + black.bytes() + bright.bytes());
  EXPECT_THAT(log_of([&] { EXPECT_EQ(Sequence(ser, {}).format().bits, 16); }),
              HasSubstr("holds larger samples"));
  write("fade/0.pgm", black.pgm());
  write("fade/1.pgm", bright.pgm());
  EXPECT_THAT(log_of([&] { Sequence(path("fade"), {.bits = 12}); }),
              HasSubstr("too large for 12 bits"));
}

TEST_F(Formats, ImagesAppendedToAFileAreReadOrReported) {
  std::string text = "P2 4 4 255\n";
  for (int row = 0; row < 4; ++row) text += "1 1 1 1\n";
  EXPECT_THAT(log_of([&] { Sequence(write("two.pgm", text + text), {}); }),
              HasSubstr("only its first image"));
  SKIP_FOR(python_problem());
  run_python(
      "import sys, numpy\nwith open(sys.argv[1], 'wb') as f:\n"
      "  for v in (1, 2, 3): numpy.save(f, numpy.full((8, 8), v, 'u1'))",
      path("three.npy"));
  Sequence sequence(path("three.npy"), {});
  ASSERT_EQ(sequence.count(), 3);
  EXPECT_EQ(frame_of(sequence, 2), std::vector(64, 3));
}

TEST_F(Formats, FoldersPlayInNaturalOrderWithoutStrays) {
  for (const int number : {10, 2, 1})
    cv::imwrite(path(fmt::format("frame{}.png", number)), cv::Mat1b::ones(4, 4));
  for (const char* stray : {"Thumbs.db", "notes.txt", "._frame1.png"}) write(stray, "stray");
  EXPECT_THAT(Sequence(path(), {}).frame_names(), ElementsAre("frame1", "frame2", "frame10"));
}

TEST_F(Formats, HugeOrBrokenHeadersAreRefusedByName) {
  for (const std::string& file :
       {write("huge.pgm", "P5 2000000000 2000000000 255 "), write("short.pgm", "P5 64 64 255 abc"),
        write("empty.png", ""), write("text.png", "not a picture"),
        write("huge.ser", ser_header({{1 << 30, 1 << 30}}, 0, 1)), path("absent.pgm")}) {
    EXPECT_THAT(error_of([&] { Sequence(file, {}); }), HasSubstr(file));
  }
}

TEST_F(Formats, DamagedFilesEitherReadOrGiveAnError) {
  const Samples samples = Samples::noise({{32, 24}, Pattern::grbg, 12});
  cv::imwrite(path("a.png"), to_mat(samples));
  cv::imwrite(path("a.tif"), to_mat(samples));
  write("a.pgm", samples.pgm());
  write("a.ser", ser_header(samples.format, 8, 1) + samples.bytes());
  std::mt19937 random(13);
  int refused = 0;
  log_of([&] {
    for (int round = 0; round < 600; ++round) {
      const std::string extension = std::array{".png", ".tif", ".pgm", ".ser"}.at(round % 4);
      const std::string file =
          write("damaged" + extension, damaged(read_file(path("a" + extension)), random));
      const std::string failure = error_of([&] {
        Sequence sequence(file, {});
        frame_of(sequence, sequence.count() - 1);
      });
      refused += static_cast<int>(failure != "no error");
      EXPECT_THAT(failure, testing::AnyOf("no error", HasSubstr(file)));
    }
  });
  EXPECT_GT(refused, 100);
}

}  // namespace
}  // namespace stereoscope::test
