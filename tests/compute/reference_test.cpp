// The reference is only worth trusting if something else agrees with it.
#include "compute/maths/reference.hpp"

#include <opencv2/imgproc.hpp>

#include "support/frames.hpp"
#include "support/testing.hpp"

namespace stereoscope::test {
namespace {

TEST(Reference, AgreesWithOpenCvsBilinearAndRemap) {
  const RawFormat format{{32, 24}, Pattern::rggb};
  std::string bytes = Samples::noise(format).bytes();
  cv::Mat3b colour;
  cv::cvtColor(cv::Mat(24, 32, CV_8UC1, bytes.data()), colour, cv::COLOR_BayerBG2RGB);
  for (int y = 2; y < 20; ++y) {
    for (int x = 2; x < 28; ++x) {
      const cv::Point2f position(static_cast<float>(x) + 0.25F, static_cast<float>(y) + 0.625F);
      cv::Mat3f blended;
      cv::getRectSubPix(colour, {1, 1}, position, blended, CV_32F);
      const std::array<double, 3> ours =
          Reference(view_of(bytes, format), Demosaic::bilinear).colour(position.x, position.y);
      for (int channel = 0; channel < 3; ++channel)
        ASSERT_NEAR(255 * ours.at(channel), blended(0, 0)[channel], 0.51);
    }
  }
}

TEST(Reference, HasMalvarsPublishedGains) {
  const RawFormat format{{16, 16}, Pattern::rggb};
  // The response, in eighths, of a pixel's channel to one raised sample.
  const auto gain = [&](cv::Point raised, cv::Point at, int channel) {
    const std::string bytes = Samples::of(format, [&](int x, int y) {
                                return cv::Point(x, y) == raised ? 164 : 100;
                              }).bytes();
    return (255 *
                Reference(view_of(bytes, format), Demosaic::malvar).colour(at.x, at.y).at(channel) -
            100) /
           8;
  };
  EXPECT_NEAR(gain({8, 8}, {8, 8}, 1), 4, 1e-9);
  EXPECT_NEAR(gain({8, 8}, {8, 8}, 2), 6, 1e-9);
  EXPECT_NEAR(gain({10, 8}, {8, 8}, 2), -1.5, 1e-9);
  EXPECT_NEAR(gain({9, 8}, {9, 8}, 0), 5, 1e-9);
  EXPECT_NEAR(gain({9, 10}, {9, 8}, 0), 0.5, 1e-9);
  EXPECT_NEAR(gain({11, 8}, {9, 8}, 0), -1, 1e-9);
}

}  // namespace
}  // namespace stereoscope::test
