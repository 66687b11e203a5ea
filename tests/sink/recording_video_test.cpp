#include "sink/video_writer.hpp"
#include "support/testing.hpp"

namespace stereoscope::test {
namespace {

namespace fs = std::filesystem;

/// Red on the left, and on the right a green that tells the frame's number.
Image picture(Size size, int number) {
  Image image({size});
  for (std::size_t pixel = 0; pixel < size.area(); ++pixel) {
    const bool left = static_cast<int>(pixel % size.width) < size.width / 2;
    image.bytes[4 * pixel + (left ? 0 : 1)] =
        static_cast<std::uint8_t>(left ? 220 : 60 + 30 * number);
    image.bytes[4 * pixel + 3] = 255;
  }
  return image;
}

class Video : public testing::Test, public Folder {
 protected:
  void SetUp() override {
    SKIP_FOR(run({"ffmpeg", "-version"}).status == 0 ? "" : "ffmpeg is not installed");
  }

  static void encode(const std::string& file, const VideoOptions& options, int frames) {
    VideoWriter writer(file, options);
    for (int number = 0; number < frames; ++number)
      writer.add(picture(options.size, number % 6), number * period_of(options.fps));
    writer.finish();
  }

  static void expect_pictures(const std::string& file, Size size, int frames) {
    const Outcome decoded = run(
        {"ffmpeg", "-nostdin", "-i", "file:" + file, "-f", "rawvideo", "-pix_fmt", "rgba", "-"});
    Image image({size});
    ASSERT_EQ(decoded.out.size(), frames * image.bytes.size()) << decoded.err;
    EXPECT_THAT(decoded.err, HasSubstr("12.50 fps"));
    for (int number = 0; number < frames; ++number) {
      std::copy_n(&decoded.out[number * image.bytes.size()], image.bytes.size(),
                  image.bytes.begin());
      EXPECT_NEAR(image.at(8, 16, 0), 220, 6);
      EXPECT_NEAR(image.at(8, 16, 1), 0, 6);
      EXPECT_NEAR(image.at(size.width - 12, 16, 1), 60 + 30 * number, 6);
    }
  }

  /// What `encode` throws when PATH is only this test's folder.
  std::string error_without_real_ffmpeg() {
    const std::string before = setting("PATH");
    set_variable("PATH", path());
    std::string error = error_of([&] {
      encode(path("a.mp4"), {{640, 480}, 30, IfExists::replace}, 5);
    });
    set_variable("PATH", before);
    return error;
  }
};

TEST_F(Video, OddSizesAndOddNamesDecodeToTheSamePictures) {
  SKIP_FOR(needs_linux("freedom in names"));
  const fs::path before = fs::current_path();
  fs::current_path(path());
  fs::create_directory("-f a:b %d");
  const std::string error = error_of([] {
    encode("-f a:b %d/-y $(x) %03d.mp4", {{65, 33}, 12.5}, 5);
    encode("pipe:1.MKV", {{65, 33}, 12.5, IfExists::refuse, true}, 4);
  });
  fs::current_path(before);
  ASSERT_EQ(error, "no error");
  expect_pictures(path("-f a:b %d/-y $(x) %03d.mp4"), {66, 34}, 5);
  expect_pictures(path("pipe:1.MKV"), {65, 33}, 4);
  EXPECT_THAT(read_file(path("pipe:1.MKV")), HasSubstr("matroska"));
}

TEST_F(Video, AnFfmpegThatHasDroppedVsyncServesToo) {
  SKIP_FOR(needs_linux("shell"));
  SKIP_FOR(run({"ffmpeg", "-fps_mode", "passthrough", "-version"}).status == 0
               ? ""
               : "this ffmpeg is older than 5.1");
  const std::string before = setting("PATH");
  fs::permissions(write("ffmpeg",
                        "#!/bin/sh\ncase \"$*\" in *-vsync*) exit 8 ;; esac\nPATH=${PATH#*:} exec "
                        "ffmpeg \"$@\"\n"),
                  fs::perms::owner_all);
  set_variable("PATH", path() + ':' + before);
  const std::string error = error_of([&] { encode(path("a.mp4"), {{64, 32}, 12.5}, 3); });
  set_variable("PATH", before);
  ASSERT_EQ(error, "no error");
  expect_pictures(path("a.mp4"), {64, 32}, 3);
}

TEST_F(Video, AFileIsReplacedOnlyWhenAskedAndOnlyByAWholeVideo) {
  write("a.mp4", "mine");
  EXPECT_THAT(error_of([&] { encode(path("a.mp4"), {{64, 32}}, 1); }), HasSubstr("--overwrite"));
  EXPECT_THAT(error_without_real_ffmpeg(), HasSubstr("install ffmpeg"));
  fs::permissions(write("ffmpeg", "#!/bin/sh\necho 'Unknown encoder' >&2; exit 1\n"),
                  fs::perms::owner_all);
  if (on_linux()) {
    EXPECT_THAT(error_without_real_ffmpeg(), HasSubstr("Unknown encoder"));
  }
  EXPECT_THAT(
      error_of([&] {
        VideoWriter(path("a.mp4"), {{64, 32}, 30, IfExists::replace}).add(picture({8, 8}, 0), {});
      }),
      HasSubstr("8x8"));
  EXPECT_EQ(read_file(path("a.mp4")), "mine");
  EXPECT_EQ(std::distance(fs::directory_iterator(path()), {}), 2);

  encode(path("a.mp4"), {{64, 32}, 12.5, IfExists::replace}, 2);
  expect_pictures(path("a.mp4"), {64, 32}, 2);
}

}  // namespace
}  // namespace stereoscope::test
