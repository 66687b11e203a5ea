// Pictures with tags, damage or absurd headers, and videos that are no pictures.
#include <tiffio.h>

#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include "io/frames/decode_picture.hpp"
#include "io/frames/sequence.hpp"
#include "io/video/libraries.hpp"
#include "support/frames.hpp"
#include "support/testing.hpp"

namespace stereoscope::test {
namespace {

using namespace std::string_literals;

cv::Mat noise(int width, int height, int type) {
  cv::Mat picture(height, width, type);
  cv::RNG(7).fill(picture, cv::RNG::UNIFORM, 0, CV_MAT_DEPTH(type) == CV_8U ? 256 : 65536);
  return picture;
}

std::string encoded(const std::string& extension, const cv::Mat& picture,
                    const std::vector<int>& settings = {}) {
  std::vector<std::uint8_t> bytes;
  cv::imencode(extension, picture, bytes, settings);
  return {bytes.begin(), bytes.end()};
}

/// In OpenCV's order of colours.
cv::Mat as_mat(const RawView& frame) {
  const RawFormat& format = frame.format;
  cv::Mat picture(format.size.height, format.size.width,
                  CV_MAKETYPE(format.bits == 8 ? CV_8U : CV_16U, format.channels()));
  std::copy_n(frame.data, format.frame_bytes(), picture.data);
  if (format.channels() == 3) cv::cvtColor(picture, picture, cv::COLOR_RGB2BGR);
  return picture;
}

cv::Mat picture_frame(Sequence& sequence, std::size_t index = 0) {
  const RawFormat format = sequence.format_of(index);
  std::vector<std::uint8_t> bytes(format.frame_bytes());
  sequence.read(index, bytes.data());
  return as_mat({bytes.data(), format});
}

bool same(const cv::Mat& a, const cv::Mat& b) {
  return a.size() == b.size() && a.type() == b.type() && cv::norm(a, b, cv::NORM_INF) == 0;
}

std::string decoding_error(const std::string& bytes, std::optional<Size> expected = {}) {
  std::string room;
  return error_of([&] { decode_picture(bytes, "it", room, expected); });
}

std::string with_exif(const std::string& jpeg, int orientation) {
  const std::string exif = "Exif\0\0MM\0*\0\0\0\x08\0\1\x01\x12\0\3\0\0\0\1\0"s +
                           static_cast<char>(orientation) + std::string(6, '\0');
  return jpeg.substr(0, 2) + "\xFF\xE1\0"s + static_cast<char>(exif.size() + 2) + exif +
         jpeg.substr(2);
}

class Pictures : public testing::Test, public Folder {
 protected:
  /// `samples` of 8 or 16 bits, as pages with these tags besides the usual ones.
  std::string write_tiff(const cv::Mat& samples, const std::map<ttag_t, int>& tags, int pages = 1) {
    const std::unique_ptr<TIFF, void (*)(TIFF*)> owner(TIFFOpen(path("a.tif").c_str(), "wb"),
                                                       TIFFClose);
    TIFF* tiff = owner.get();
    for (int page = 0; page < pages; ++page) {
      TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, samples.cols);
      TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, samples.rows);
      TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, static_cast<int>(8 * samples.elemSize1()));
      TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, samples.channels());
      TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
      TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC,
                   samples.channels() == 1 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB);
      for (const auto& [tag, value] : tags) TIFFSetField(tiff, tag, value);
      std::vector<cv::Mat> planes{samples + cv::Scalar::all(page)};
      if (tags.contains(TIFFTAG_PLANARCONFIG)) cv::split(samples, planes);
      for (std::size_t plane = 0; plane < planes.size(); ++plane)
        write_plane(tiff, planes[plane], static_cast<std::uint16_t>(plane));
      TIFFWriteDirectory(tiff);
    }
    return path("a.tif");
  }

  static void write_plane(TIFF* tiff, const cv::Mat& samples, std::uint16_t plane) {
    constexpr int tile = 16;
    cv::Mat padded;
    cv::copyMakeBorder(samples, padded, 0, tile, 0, tile, cv::BORDER_CONSTANT);
    const bool tiled = TIFFIsTiled(tiff) != 0;
    for (int y = 0; y < samples.rows; y += tiled ? tile : 1) {
      if (!tiled) TIFFWriteScanline(tiff, padded.ptr(y), y, plane);
      for (int x = 0; tiled && x < samples.cols; x += tile)
        TIFFWriteTile(tiff, padded({x, y, tile, tile}).clone().data, x, y, 0, plane);
    }
  }
};

TEST_F(Pictures, DecodeAsInOpenCv) {
  for (const char* extension : {".jpg", ".png", ".tif", ".bmp"}) {
    for (const int type : {CV_8UC1, CV_8UC3, CV_16UC1, CV_16UC3}) {
      const std::string bytes = encoded(extension, noise(37, 21, type));
      std::string room;
      const DecodedPicture picture = decode_picture(bytes, "it", room, Size{37, 21});
      EXPECT_TRUE(same(as_mat(picture.frame),
                       cv::imread(write("a"s + extension, bytes), cv::IMREAD_UNCHANGED)))
          << extension << type;
      EXPECT_EQ(picture.warning, "");
      EXPECT_THAT(decoding_error(bytes, Size{21, 37}), HasSubstr("37x21, not 21x37"));
    }
  }
}

TEST_F(Pictures, TiffsOfEveryLayoutReadBack) {
  const std::vector<std::map<ttag_t, int>> layouts{
      {{TIFFTAG_ROWSPERSTRIP, 5}, {TIFFTAG_COMPRESSION, COMPRESSION_LZW}},
      {{TIFFTAG_TILEWIDTH, 16}, {TIFFTAG_TILELENGTH, 16}},
      {{TIFFTAG_PLANARCONFIG, PLANARCONFIG_SEPARATE}, {TIFFTAG_ROWSPERSTRIP, 5}}};
  for (const auto& tags : layouts) {
    for (const int type : {CV_8UC1, CV_8UC3, CV_16UC1, CV_16UC3}) {
      cv::Mat samples = noise(37, 21, type);
      Sequence sequence(write_tiff(samples, tags), {});
      if (samples.channels() == 3) cv::cvtColor(samples, samples, cv::COLOR_RGB2BGR);
      EXPECT_TRUE(same(picture_frame(sequence), samples)) << tags.begin()->first << ' ' << type;
    }
  }
}

TEST_F(Pictures, TiffPagesReadInAnyOrder) {
  Sequence sequence(write_tiff(cv::Mat1w(8, 8, 40'000), {}, 300), {});
  ASSERT_EQ(sequence.count(), 300);
  for (const int page : {299, 0, 150, 151, 7})
    EXPECT_EQ(picture_frame(sequence, page).at<std::uint16_t>(7, 7), 40'000 + page);
}

TEST_F(Pictures, ExifTurnsAJpegAsImreadDoes) {
  const std::string jpeg = encoded(".jpg", noise(24, 16, CV_8UC3));
  for (int tag = 1; tag <= 8; ++tag) {
    const std::string file = write("a.jpg", with_exif(jpeg, tag));
    const std::string log = log_of([&] {
      Sequence sequence(file, {});
      EXPECT_TRUE(same(picture_frame(sequence), cv::imread(file))) << tag;
    });
    EXPECT_EQ(log.find("orientation") != std::string::npos, tag > 1);
  }
}

TEST_F(Pictures, AMosaicKeepsItsColoursWhenTurned) {
  for (const Size size : {Size{8, 6}, Size{7, 6}, Size{8, 5}}) {
    for (int tag = 1; tag <= 8; ++tag) {
      const std::string stored = Samples::flat({size, Pattern::grbg}, 200, 100, 20).bytes();
      const cv::Mat samples = as_mat(view_of(stored, {size}));
      Sequence sequence(write_tiff(samples, {{TIFFTAG_ORIENTATION, tag}}),
                        {.pattern = Pattern::grbg});
      const RawFormat format = sequence.format();
      EXPECT_EQ(format.size.width, tag > 4 ? size.height : size.width);
      EXPECT_TRUE(same(picture_frame(sequence),
                       as_mat(view_of(Samples::flat(format, 200, 100, 20).bytes(), format))))
          << tag;
    }
  }
}

TEST_F(Pictures, DamagedJpegsAreRefusedAndPaddingIsNot) {
  for (const std::vector<int>& settings : {std::vector<int>{},
                                           {cv::IMWRITE_JPEG_PROGRESSIVE, 1},
                                           {cv::IMWRITE_JPEG_RST_INTERVAL, 4}}) {
    const std::string whole = encoded(".jpg", noise(128, 96, CV_8UC3), settings);
    const std::size_t third = whole.size() / 3;
    const std::string end = "\xFF\xD9";
    for (const std::string& bytes :
         {whole.substr(0, third), whole.substr(0, third) + end,
          whole.substr(0, third) + whole.substr(2 * third),
          whole.substr(0, third) + std::string(third, '\0') + whole.substr(2 * third)}) {
      EXPECT_THAT(decoding_error(bytes), HasSubstr("it is a damaged JPEG"));
    }
    const std::string body = whole.substr(0, whole.size() - 2);
    for (const std::string& bytes :
         {whole + std::string(500, '\0'), whole + "trailer", body + std::string(500, '\0') + end}) {
      std::string room;
      EXPECT_EQ(decode_picture(bytes, "it", room).warning, "");
    }
  }
}

TEST_F(Pictures, SizesAreCheckedBeforeAnyRoomIsMade) {
  const cv::Mat small = noise(16, 16, CV_8UC1);
  const std::string side{30000 / 256, 30000 % 256};
  const std::string jpeg = encoded(".jpg", small);
  const std::string huge_jpeg = replaced(jpeg, "\x08\0\x10\0\x10"s, "\x08" + side + side);
  for (const std::string& bytes :
       {huge_jpeg, replaced(huge_jpeg, "\xFF\xC0", "junk\xFF\xFF\xC0"),
        encoded(".png", small).replace(16, 8, "\0\0"s + side + "\0\0"s + side),
        encoded(".bmp", small).replace(18, 8, "\x30\x75\0\0\x30\x75\0\0"s)}) {
    EXPECT_THAT(decoding_error(bytes), HasSubstr("it is 30000x30000"));
  }
  EXPECT_THAT(decoding_error(replaced(jpeg, "\x08\0\x10\0\x10"s, "\x08\x3E\x80\x3E\x80")),
              HasSubstr("too short for its size"));
}

TEST_F(Pictures, VideosAreNeverRawPixels) {
  SKIP_FOR(run({"ffmpeg", "-version"}).status == 0 ? "" : "ffmpeg is not installed");
  const std::vector<std::pair<std::string, std::string>> kinds{
      {"matroska", "ffv1"}, {"avi", "rawvideo"},
      {"mp4", "mpeg4"},     {"mov", "mjpeg"},
      {"mpegts", "mpeg4"},  {"mpeg", "mpeg1video"},
      {"flv", "flv"},       {"asf", "wmv2"},
      {"nut", "rawvideo"},  {"mpeg2video", "mpeg2video"},
      {"m4v", "mpeg4"},     {"gif", "gif"},
      {"h264", "libx264"},  {"yuv4mpegpipe", "wrapped_avframe"},
      {"mpjpeg", "mjpeg"},  {"mjpeg", "mjpeg"}};
  std::vector<std::string> command{
      "ffmpeg", "-nostdin", "-f", "lavfi", "-i", "testsrc=size=64x48:duration=0.2,format=yuv420p"};
  for (const auto& [container, codec] : kinds)
    command.insert(command.end(), {"-c:v", codec, "-f", container, path(container + "-take")});
  const Outcome made = run(command);
  ASSERT_EQ(made.status, 0) << made.err;
  const std::string problem = why_unusable(OptionalPart::ffmpeg);
  for (const auto& [container, codec] : kinds) {
    const std::string bytes = read_file(path(container + "-take"));
    for (const std::string& file : {write("take", bytes), write("take.raw", bytes)}) {
      SCOPED_TRACE(container + ' ' + file);
      EXPECT_THAT(error_of([&] {
                    Sequence(file, {Size{4, 4}});
                  }),
                  HasSubstr(problem.empty() ? "says it is 64x48" : problem));
      if (problem.empty()) {
        EXPECT_EQ(Sequence(file, {}).count(), 5);
      }
    }
  }
}

TEST_F(Pictures, RawPixelsAreNeverAVideo) {
  for (int value = 0; value < 256; ++value) {
    std::string bytes(std::size_t{188} * 16, static_cast<char>(value));
    if (value < 2) bytes.replace(0, 5, "\0\0\0\1\x09"s);
    EXPECT_EQ(Sequence(write("a.raw", bytes), {Size{188, 16}}).count(), 1) << value;
  }
}

}  // namespace
}  // namespace stereoscope::test
