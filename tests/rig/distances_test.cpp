#include "rig/geometry/distances.hpp"

#include <opencv2/core.hpp>

#include "support/testing.hpp"

namespace stereoscope::test {
namespace {

/// A focal length of 300, a baseline of 0.1, and infinity at a disparity of -5.
constexpr QMatrix offset_q{1, 0, 0, -160, 0, 1, 0, -100, 0, 0, 0, 300, 0, 0, 10, 50};

TEST(Distances, HaveTheSpreadThatNoisyDisparitiesGive) {
  const MatchedPixel from{{40, 30}, 15, 0.2};
  const MatchedPixel to{{250, 120}, 5, 0.1};
  cv::RNG random(1);
  std::vector<cv::Vec2d> trials;
  for (int trial = 0; trial < 4000; ++trial) {
    std::vector<cv::Vec3d> points;
    for (const double aim : {0.0, 0.5}) {
      for (const auto& [at, disparity, uncertainty] : {from, to}) {
        const cv::Vec3d miss(random.gaussian(aim), random.gaussian(aim),
                             random.gaussian(uncertainty));
        points.push_back(cv::Vec3d(at.x, at.y, disparity) + miss);
      }
    }
    cv::perspectiveTransform(points, points, cv::Matx44d(offset_q.data()));
    trials.emplace_back(cv::norm(points[0]), cv::norm(points[3] - points[2]));
  }
  cv::Scalar mean;
  cv::Scalar deviation;
  cv::meanStdDev(trials, mean, deviation);
  const std::array lengths{distance_to(offset_q, from).value(),
                           length_between(offset_q, from, to).value()};
  for (const int i : {0, 1}) {
    EXPECT_NEAR(lengths.at(i).value, mean[i], 0.002);
    EXPECT_NEAR(lengths.at(i).uncertainty, deviation[i], 0.05 * deviation[i]);
  }
}

TEST(Distances, EndAtInfinity) {
  for (const double disparity : {-5.0, -6.0, std::numeric_limits<double>::infinity()}) {
    EXPECT_FALSE(distance_to(offset_q, {.disparity = disparity}));
    EXPECT_FALSE(length_between(offset_q, {.disparity = 10}, {.disparity = disparity}));
  }
}

TEST(Distances, AreWrittenInAFittingUnit) {
  EXPECT_EQ(to_string(Length{3.4213, 0.112}, 1), "3.42 ± 0.11 m");
  EXPECT_EQ(to_string(Length{2, 0.03}, 0.108), "216.0 ± 3.2 mm");
  EXPECT_EQ(to_string(Length{12.46}, std::nullopt), "12.5 units");
}

}  // namespace
}  // namespace stereoscope::test
