// V4L2, against the kernel's vivid driver: see tests/with-vivid. video0 is single-planar and
// video1 multi-planar; both show 75% colour bars.
#include <nlohmann/json.hpp>
#include <opencv2/imgcodecs.hpp>

#include "source/live/live_source.hpp"
#include "source/live/v4l2_device.hpp"
#include "support/testing.hpp"

namespace stereoscope::test {
namespace {

using nlohmann::json;

TEST(V4l2Conversion, TakesWholeJpegsOnlyAndBothYuvOrders) {
  const RawFormat format{{16, 8}, Pattern::mono, 16};
  cv::Mat3b rgb(8, 16);
  std::vector<std::uint8_t> jpeg;
  cv::imencode(".jpg", cv::Mat3b(8, 16, {10, 120, 250}), jpeg);
  v4l2::Converter converter;
  EXPECT_FALSE(converter.to_rgb("MJPG", std::span(jpeg).first(jpeg.size() - 6), format, rgb.data));
  EXPECT_FALSE(converter.to_rgb("MJPG", jpeg, {{8, 8}}, rgb.data));
  jpeg.resize(jpeg.size() + 100);
  ASSERT_TRUE(converter.to_rgb("MJPG", jpeg, format, rgb.data));
  EXPECT_LT(cv::norm(cv::Vec3d(rgb(4, 4)) - cv::Vec3d(250, 120, 10)), 4);

  for (const auto& [name, red] :
       {std::pair{"YUYV", cv::Vec4b(81, 90, 81, 240)}, {"UYVY", cv::Vec4b(90, 81, 240, 81)}}) {
    const cv::Mat4b frame(8, 8, red);
    ASSERT_TRUE(converter.to_rgb(name, {frame.data, format.frame_bytes()}, format, rgb.data));
    EXPECT_LT(cv::norm(cv::Vec3d(rgb(4, 5)) - cv::Vec3d(255, 0, 0)), 3) << name;
  }
}

TEST(V4l2Conversion, AJpegThatLostAUsbPacketIsDamaged) {
  cv::Mat3b scene(96, 128);
  cv::RNG(5).fill(scene, cv::RNG::UNIFORM, 0, 256);
  std::vector<std::uint8_t> whole;
  cv::imencode(".jpg", scene, whole);
  v4l2::Converter converter;
  cv::Mat3b rgb(scene.size());
  const RawFormat format{{scene.cols, scene.rows}};
  for (std::ptrdiff_t at = 1000; at + 1100 < std::ssize(whole); at += 1000) {
    std::vector<std::uint8_t> jpeg = whole;
    jpeg.erase(jpeg.begin() + at, jpeg.begin() + at + 1024);
    EXPECT_FALSE(converter.to_rgb("MJPG", jpeg, format, rgb.data)) << at;
    EXPECT_TRUE(converter.to_rgb("MJPG", whole, format, rgb.data));
  }
}

TEST(V4l2Conversion, AGreyJpegFillsAllThreeChannels) {
  std::vector<std::uint8_t> jpeg;
  cv::imencode(".jpg", cv::Mat1b(8, 16, 90), jpeg);
  cv::Mat3b rgb(8, 16);
  ASSERT_TRUE(v4l2::Converter().to_rgb("MJPG", jpeg, {{16, 8}}, rgb.data));
  EXPECT_EQ(rgb(7, 15), cv::Vec3b(90, 90, 90));
}

class Vivid : public testing::Test, public Folder {
 protected:
  void SetUp() override {
    SKIP_FOR(setting("STEREOSCOPE_VIVID").empty() ? "this needs tests/with-vivid, and QEMU" : "");
  }

  /// `first` counts from the white bar.
  void expect_bars(const std::string& file, int first, int count) {
    const cv::Mat picture = cv::imread(path(file));
    const std::array<cv::Vec3d, 8> bars{
        {{1, 1, 1}, {0, 1, 1}, {1, 1, 0}, {0, 1, 0}, {1, 0, 1}, {0, 0, 1}, {1, 0, 0}, {0, 0, 0}}};
    for (int bar = 0; bar < count; ++bar) {
      const cv::Vec3d seen =
          picture.at<cv::Vec3b>(picture.rows * 9 / 10, (2 * bar + 1) * picture.cols / (2 * count));
      EXPECT_LT(cv::norm(seen - 191 * bars.at(first + bar), cv::NORM_INF), 20)
          << file << " bar " << bar << ' ' << seen;
    }
  }
};

TEST_F(Vivid, ListShowsBothWithTheirFormats) {
  const json cameras = result_of(run_stereoscope({"list", "--json"})).at("cameras");
  ASSERT_EQ(cameras.size(), 2);
  EXPECT_EQ(cameras[0].at("source"), "/dev/v4l/by-path/first-video-index0");
  EXPECT_THAT(cameras[1].at("pixel_formats").get<std::vector<std::string>>(),
              testing::IsSupersetOf({"YUYV", "BA81", "RG12", "GREY"}));
}

TEST_F(Vivid, EveryFormatShowsTheBarsOnBothKindsOfDevice) {
  for (const std::string format : {"BA81", "BayerGR8", "RG12", "YUYV", "UYVY"}) {
    const json result = result_of(run_stereoscope(
        {"export", "/dev/v4l/by-path/first-video-index0", "/dev/video1", "--size", "320x180",
         "--fps", "5", "--pixel-format", format, "--frames", "1", "--json", "-o", path(format)}));
    EXPECT_EQ(result.at("cameras").at("right").at("fps"), 5);
    expect_bars(format + "/left_000000.png", 0, 8);
    expect_bars(format + "/right_000000.png", 0, 8);
  }
}

TEST_F(Vivid, OneSideBySideCameraGivesBothEyes) {
  EXPECT_EQ(run_stereoscope({"export", "/dev/video0", "--size", "640x360", "--pixel-format", "YUYV",
                             "--split", "side-by-side", "--frames", "1", "-o", path("out")})
                .status,
            0);
  expect_bars("out/left_000000.png", 0, 4);
  expect_bars("out/right_000000.png", 4, 4);
}

TEST_F(Vivid, ControlsAreSetAndReadBackOrRefused) {
  const json camera = result_of(run_stereoscope({"info", "--json", "/dev/video1", "--gain", "42",
                                                 "--set", "alpha_component=7"}))
                          .at("cameras")
                          .at("left");
  EXPECT_EQ(camera.at("gain"), 42);
  EXPECT_EQ(camera.at("features").at("alpha_component"), "7");
  EXPECT_THAT(run_stereoscope({"info", "/dev/video1", "--set", "brightness=900"}).err,
              HasSubstr("from 0 to 255"));
  EXPECT_THAT(run_stereoscope({"info", "/dev/video1", "--pixel-format", "MJPG"}).err,
              HasSubstr("one of: YUYV"));
  EXPECT_THAT(run_stereoscope({"info", "/dev/video7"}).err, HasSubstr("stereoscope list"));
}

TEST_F(Vivid, InjectedErrorsAndADisconnectAreSurvived) {
  LiveSource source({v4l2_opener("/dev/video0"), v4l2_opener("/dev/video1")},
                    {{.gain = 33, .fps = 10, .size = Size{320, 180}, .pixel_format = "RGGB"}});
  FramePool pool(source.info().buffer_bytes, source.info().buffers);
  const RunningSource running(source, pool, [] {});
  const auto pairs_flow = [&] {
    return eventually([&, before = source.counters().delivered] {
      return source.counters().delivered > before + 3;
    });
  };
  const auto inject = [](const char* path, const char* fault) {
    v4l2::Device(path).apply({fault, "1"});
  };
  ASSERT_TRUE(pairs_flow());

  inject("/dev/video0", "Inject V4L2_BUF_FLAG_ERROR");
  EXPECT_TRUE(eventually([&] { return source.counters().drops.at("damaged") == 1; }));
  EXPECT_TRUE(pairs_flow());
  EXPECT_EQ(source.counters().reopenings, 0);

  inject("/dev/video0", "Inject Fatal Streaming Error");
  EXPECT_TRUE(eventually([&] { return source.counters().reopenings == 1; }));
  EXPECT_TRUE(pairs_flow());

  v4l2::Device("/dev/video1").apply({"gain", "1"});
  inject("/dev/video1", "Disconnect");
  EXPECT_TRUE(eventually([&] { return source.counters().reopenings == 2; }));
  EXPECT_TRUE(pairs_flow());
  EXPECT_EQ(source.cameras()->states()[1].gain, 33);
}

}  // namespace
}  // namespace stereoscope::test
