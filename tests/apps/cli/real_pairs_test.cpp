// Exported pairs, measured with OpenCV's chessboard and feature matching.
#include <opencv2/calib3d.hpp>
#include <opencv2/features2d.hpp>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include "support/testing.hpp"

namespace stereoscope::test {
namespace {

using Words = std::vector<std::string>;
using Gaps = std::vector<double>;

Gaps chessboard_gaps(const cv::Mat& left, const cv::Mat& right, cv::Size corners) {
  std::array<std::vector<cv::Point2f>, 2> found;
  for (std::size_t eye = 0; eye < 2; ++eye) {
    const cv::Mat& image = eye == 0 ? left : right;
    if (!cv::findChessboardCorners(image, corners, found.at(eye))) return {};
    cv::cornerSubPix(image, found.at(eye), {5, 5}, {-1, -1},
                     {cv::TermCriteria::COUNT | cv::TermCriteria::EPS, 40, 0.001});
    if (found.at(eye).front().y > found.at(eye).back().y) std::ranges::reverse(found.at(eye));
  }
  Gaps gaps;
  for (std::size_t i = 0; i < found[0].size(); ++i)
    gaps.push_back(std::abs(found[0][i].y - found[1][i].y));
  return gaps;
}

Gaps feature_gaps(const cv::Mat& left, const cv::Mat& right) {
  std::array<std::vector<cv::KeyPoint>, 2> points;
  std::array<cv::Mat, 2> descriptors;
  cv::SIFT::create()->detectAndCompute(left, cv::noArray(), points[0], descriptors[0]);
  cv::SIFT::create()->detectAndCompute(right, cv::noArray(), points[1], descriptors[1]);
  std::vector<std::vector<cv::DMatch>> matches;
  cv::BFMatcher().knnMatch(descriptors[0], descriptors[1], matches, 2);
  Gaps gaps;
  for (const std::vector<cv::DMatch>& best : matches) {
    if (best[0].distance < 0.6 * best[1].distance)
      gaps.push_back(std::abs(points[0][best[0].queryIdx].pt.y - points[1][best[0].trainIdx].pt.y));
  }
  return gaps;
}

class RealPairs : public testing::Test, public Folder {
 protected:
  /// The median vertical disparity of every exported pair, in pixels.
  double disparity(Words words, std::optional<cv::Size> chessboard = {}) {
    std::filesystem::remove_all(path("out"));
    words.insert(words.begin(), {"export", "-o", path("out")});
    const Outcome outcome = run_stereoscope(words);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    Gaps gaps;
    for (int pair = 0; std::filesystem::exists(exported("left", pair)); ++pair) {
      const cv::Mat left = cv::imread(exported("left", pair), cv::IMREAD_GRAYSCALE);
      const cv::Mat right = cv::imread(exported("right", pair), cv::IMREAD_GRAYSCALE);
      const Gaps more =
          chessboard ? chessboard_gaps(left, right, *chessboard) : feature_gaps(left, right);
      gaps.insert(gaps.end(), more.begin(), more.end());
    }
    EXPECT_GT(gaps.size(), 40);
    std::ranges::sort(gaps);
    const double median = gaps.at(gaps.size() / 2);
    std::cout << fmt::format("{:.3f} px over {} points in {}\n", median, gaps.size(),
                             std::filesystem::path(words.at(3)).filename().string());
    return median;
  }

  [[nodiscard]] std::string exported(const char* eye, int pair) const {
    return path(fmt::format("out/{}_{:06}.png", eye, pair));
  }
};

constexpr double allowance = 0.05;

TEST_F(RealPairs, TheDemoIsAlignedByItsCalibration) {
  EXPECT_GT(disparity({"demo", "--frames", "1", "--no-rectify"}), 3);
  EXPECT_LT(disparity({"demo", "--frames", "1"}), 0.25);
}

TEST_F(RealPairs, RosWide) {
  SKIP_WITHOUT_DATA();
  const std::string folder = data("raw/ros_wide_stereo/derived/");
  EXPECT_LE(disparity({folder + "left*.pgm", folder + "right*.pgm", "--bayer", "bggr", "--calib",
                       folder + "stereo_calib.yml"},
                      {{8, 6}}),
            0.15);
}

TEST_F(RealPairs, RosOfficeAlignsAndHasRossOwnColours) {
  SKIP_WITHOUT_DATA();
  const std::string folder = data("raw/ros_doc_stereo_bayer/");
  EXPECT_LE(disparity({folder + "left_raw.png", folder + "derived/right_640x480_bggr_padded.pgm",
                       "--bayer", "bggr", "--calib",
                       data("raw/ros_wide_stereo/derived/stereo_calib.yml")}),
            0.22 + allowance);
  const cv::Scalar ours = cv::mean(cv::imread(exported("left", 0)));
  const cv::Scalar theirs = cv::mean(cv::imread(folder + "left_rect_color.png"));
  EXPECT_NEAR(ours[2] / ours[0], theirs[2] / theirs[0], 0.02);
}

TEST_F(RealPairs, Bumblebee) {
  SKIP_WITHOUT_DATA();
  const std::string folder = data("stereo/boofcv_bumblebee2/");
  for (const std::string scene : {"chair01", "garden01", "lantern01", "stones01", "wall01"}) {
    EXPECT_LE(disparity({folder + scene + "_left.jpg", folder + scene + "_right.jpg", "--calib",
                         folder + "derived/stereo_calib.yml"}),
              0.35 + allowance);
  }
}

TEST_F(RealPairs, Euroc) {
  SKIP_WITHOUT_DATA();
  EXPECT_LE(disparity({data("stereo/euroc/cam0"), data("stereo/euroc/cam1"), "--calib",
                       data("stereo/euroc")}),
            0.13 + allowance);
}

TEST_F(RealPairs, EurocByOtherProgramsSettings) {
  SKIP_WITHOUT_DATA();
  const auto by = [&](const std::string& settings) {
    return disparity({data("stereo/euroc/cam0"), data("stereo/euroc/cam1"), "--calib",
                      data("calib/slam/" + settings)});
  };
  for (const char* settings : {"okvis", "ov2slam", "stella"})
    EXPECT_LE(by(settings), 0.13 + allowance) << settings;
  // These have EuRoC's poses with lenses from another calibration, whose centres are 0.92 rows
  // nearer to each other.
  EXPECT_NEAR(by("vins_fusion/euroc_stereo_config.yaml"), 0.92, 0.13);
}

TEST_F(RealPairs, StereoPiHalved) {
  SKIP_WITHOUT_DATA();
  for (const std::string name : {"left_01.png", "left_10.png", "right_01.png", "right_10.png"}) {
    cv::Mat half;
    cv::resize(cv::imread(data("stereo/stereopi_fisheye_remap/" + name), cv::IMREAD_GRAYSCALE),
               half, {320, 240}, 0, 0, cv::INTER_AREA);
    cv::imwrite(path(name), half);
  }
  EXPECT_LE(disparity({path("left*"), path("right*"), "--maps", data("calib/remap/stereopi_npz")}),
            0.10 + allowance);
}

TEST_F(RealPairs, RosFisheye) {
  SKIP_WITHOUT_DATA();
  const std::string folder = data("stereo/ros_fisheye_chess/");
  EXPECT_LE(disparity({folder + "left-*.png", folder + "right-*.png", "--calib", folder,
                       "--lens-model", "equidistant"}),
            1.17 + allowance);
}

}  // namespace
}  // namespace stereoscope::test
