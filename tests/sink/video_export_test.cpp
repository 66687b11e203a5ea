// Videos of each kind of layout, decoded by ffmpeg.
#include <opencv2/imgcodecs.hpp>

#include "support/frames.hpp"
#include "support/testing.hpp"

namespace stereoscope::test {
namespace {

class VideoExport : public testing::Test, public Folder {
 protected:
  void SetUp() override {
    SKIP_FOR(run({"ffmpeg", "-version"}).status == 0 ? "" : "there is no ffmpeg");
    for (const auto& [name, red, blue] :
         {std::tuple{"left.raw", 220, 30}, {"right.raw", 30, 220}}) {
      const std::string frame = Samples::flat({{64, 48}, Pattern::rggb}, red, 100, blue).bytes();
      write(name, frame + frame + frame);
    }
  }

  /// With no display.
  Outcome export_as(const std::string& name, const std::string& layout) {
    return run({"env", "-u", "DISPLAY", program(), "export", path("left.raw"), path("right.raw"),
                "--size", "64x48", "--bayer", "rggb", "--layout", layout, "-o", path(name)});
  }

  cv::Mat3b last_frame(const std::string& name, const std::string& layout) {
    EXPECT_EQ(export_as(name, layout).status, 0);
    run({"ffmpeg", "-y", "-i", path(name), path(layout + "%d.png")});
    EXPECT_FALSE(std::filesystem::exists(path(layout + "4.png")));
    return cv::imread(path(layout + "3.png"));
  }
};

TEST_F(VideoExport, ShowsEachEyeWhereTheLayoutPutsIt) {
  const cv::Vec3b left(30, 100, 220);
  const cv::Vec3b right(220, 100, 30);
  const auto expect_eyes = [&](const cv::Mat3b& frame, cv::Size size, cv::Point in_left,
                               cv::Point in_right) {
    ASSERT_EQ(frame.size(), size);
    EXPECT_LT(cv::norm(frame(in_left), left, cv::NORM_INF), 12);
    EXPECT_LT(cv::norm(frame(in_right), right, cv::NORM_INF), 12);
  };
  expect_eyes(last_frame("a.mp4", "side-by-side"), {128, 48}, {20, 20}, {100, 20});
  expect_eyes(last_frame("b.mkv", "top-bottom-half"), {64, 48}, {20, 8}, {20, 40});
  expect_eyes(last_frame("c.mp4", "rows"), {64, 48}, {20, 20}, {20, 21});
}

TEST_F(VideoExport, RefusesATakenNameAndALayoutOfTwoPictures) {
  write("mine.mp4", "mine");
  EXPECT_THAT(export_as("mine.mp4", "left").err, HasSubstr("--overwrite"));
  EXPECT_EQ(read_file(path("mine.mp4")), "mine");
  EXPECT_THAT(export_as("two.mp4", "two-windows").err, HasSubstr("Use side-by-side"));
}

}  // namespace
}  // namespace stereoscope::test
