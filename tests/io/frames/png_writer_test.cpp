#include "io/frames/png_writer.hpp"

#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include "support/testing.hpp"

namespace stereoscope::test {
namespace {

TEST(PngWriter, GivesLibpngEveryBitBack) {
  const Folder folder;
  // The last takes several chunks.
  for (const Size size : {Size{1, 1}, Size{1, 9}, Size{67, 35}, Size{900, 700}}) {
    for (const int depth : {8, 16}) {
      Image image(ImageFormat{size, depth});
      cv::Mat rgba(size.height, size.width, depth == 8 ? CV_8UC4 : CV_16UC4, image.bytes.data());
      cv::randu(rgba, 0, 1 << depth);
      // Near values make ties between the predictions.
      cv::Mat top = rgba.rowRange(0, size.height / 3);
      if (!top.empty()) cv::randu(top, 100, 104);
      write_png(folder.path("picture.png"), image.view());
      cv::Mat bgr;
      cv::cvtColor(rgba, bgr, cv::COLOR_RGBA2BGR);
      EXPECT_EQ(
          cv::norm(cv::imread(folder.path("picture.png"), cv::IMREAD_UNCHANGED), bgr, cv::NORM_INF),
          0)
          << to_string(size) << " at " << depth;
    }
  }
}

}  // namespace
}  // namespace stereoscope::test
