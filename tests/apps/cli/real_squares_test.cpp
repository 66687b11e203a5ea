// The squares of real boards, measured in the clouds of `stereoscope depth`.
#include <opencv2/calib3d.hpp>
#include <opencv2/imgproc.hpp>

#include "base/statistics.hpp"
#include "base/text.hpp"
#include "support/depth_command.hpp"

namespace stereoscope::test {
namespace {

class RealSquares : public DepthCommand {
 protected:
  void SetUp() override {
    SKIP_WITHOUT_DATA();
    SKIP_FOR(plyfile_problem());
  }

  [[nodiscard]] std::vector<cv::Point2f> corners_in(const std::string& file) const {
    const cv::Mat grey = cv::imread(file, cv::IMREAD_GRAYSCALE);
    std::vector<cv::Point2f> corners;
    if (!cv::findChessboardCorners(grey, board, corners)) return {};
    cv::cornerSubPix(grey, corners, {4, 4}, {-1, -1},
                     {cv::TermCriteria::COUNT | cv::TermCriteria::EPS, 40, 0.001});
    if (corners.front().y > corners.back().y) std::ranges::reverse(corners);
    return corners;
  }

  /// With OpenCV, in metres. Gives the sources and options.
  Words calibrate(const std::string& folder) {
    std::vector<cv::Point3f> flat;
    for (int i = 0; i < board.area(); ++i)
      flat.push_back(cv::Point3f(cv::Point3i(i % board.width, i / board.width, 0)) * square);
    std::array<std::vector<std::vector<cv::Point2f>>, 2> seen;
    std::vector<cv::String> lefts;
    cv::glob(folder + "/left*", lefts);
    for (const std::string& left : lefts) {
      const std::array corners{
          corners_in(left),
          corners_in(replaced(std::filesystem::path(left).generic_string(), "/left", "/right"))};
      if (corners[0].empty() || corners[1].empty()) continue;
      for (const std::size_t eye : {0, 1}) seen.at(eye).push_back(corners.at(eye));
    }
    const std::vector boards(seen[0].size(), flat);
    const cv::Size size = cv::imread(lefts[0]).size();
    std::array<cv::Mat, 6> rig;
    for (const std::size_t eye : {0, 1}) {
      cv::calibrateCamera(boards, seen.at(eye), size, rig.at(2 * eye), rig.at(2 * eye + 1),
                          cv::noArray(), cv::noArray(), cv::CALIB_RATIONAL_MODEL);
    }
    EXPECT_LT(cv::stereoCalibrate(boards, seen[0], seen[1], rig[0], rig[1], rig[2], rig[3], size,
                                  rig[4], rig[5], cv::noArray(), cv::noArray(),
                                  cv::CALIB_FIX_INTRINSIC | cv::CALIB_RATIONAL_MODEL),
              0.5);
    cv::FileStorage file(path("rig.yml"), cv::FileStorage::WRITE);
    file << "M1" << rig[0] << "D1" << rig[1] << "M2" << rig[2] << "D2" << rig[3] << "R" << rig[4]
         << "T" << rig[5];
    file.release();
    return {folder + "/left*", folder + "/right*", "--calib", "rig.yml", "--unit", "m"};
  }

  /// Each square's sides in one pair's cloud, over their true length.
  [[nodiscard]] std::vector<double> sides_in(int pair) const {
    const std::string left = path(fmt::format("pictures/left_{:06}.png", pair));
    const cv::Matx34d projection = matrix<3>("P1");
    cv::Mat3f points(cv::imread(left).size(), cv::Vec3f::all(NAN));
    for (const cv::Vec6f& point : cloud(pair)) {
      const cv::Vec3d at = projection * cv::Vec4d(point[0], point[1], point[2], 1);
      points(cvRound(at[1] / at[2]), cvRound(at[0] / at[2])) = cv::Vec3f(point.val);
    }
    std::vector<cv::Point2f> corners = corners_in(left);
    if (corners.empty()) return {};
    cv::Mat3f grid;
    cv::remap(points, grid, cv::Mat(corners).reshape(2, board.height), {}, cv::INTER_LINEAR);
    std::vector<double> sides;
    for (int i = 0; i < board.area(); ++i) {
      if ((i + 1) % board.width > 0) sides.push_back(cv::norm(grid(i + 1) - grid(i)) / square);
      if (i >= board.width) sides.push_back(cv::norm(grid(i) - grid(i - board.width)) / square);
    }
    std::erase_if(sides, [](double side) { return std::isnan(side); });
    return sides;
  }

  void expect_true_squares(Words words) {
    // All pairs with STEREOSCOPE_EVERY_BOARD, which takes long under a sanitizer.
    if (setting("STEREOSCOPE_EVERY_BOARD").empty()) words.insert(words.end(), {"--frames", "2"});
    Words exporting{"export", "-o", "pictures"};
    exporting.insert(exporting.end(), words.begin(), words.end());
    ASSERT_EQ(run_here(exporting).status, 0);
    words.insert(words.end(), {"--write", "cloud"});
    const int pairs = result_of(depth_of(words))["pairs_written"];
    int measured = 0;
    for (int pair = 0; pair < pairs; ++pair) {
      const std::vector<double> sides = sides_in(pair);
      // OpenCV does not find every board in the rectified picture.
      if (sides.empty()) continue;
      ++measured;
      std::cout << fmt::format(
          "pair {}: {} sides, median {:+.2f}%, a tenth beyond {:+.2f} and {:+.2f}\n", pair,
          sides.size(), 100 * (median(sides) - 1), 100 * (quantile(sides, 0.1) - 1),
          100 * (quantile(sides, 0.9) - 1));
      EXPECT_GT(sides.size(), 20) << pair;
      EXPECT_NEAR(median(sides), 1, 0.02) << pair;
    }
    EXPECT_GE(measured, 0.8 * pairs);
  }

  cv::Size board;    ///< Its inner corners.
  float square = 0;  ///< In metres.
};

TEST_F(RealSquares, RosWide) {
  board = {8, 6};
  square = 0.108F;
  const std::string folder = data("raw/ros_wide_stereo/derived/");
  expect_true_squares({folder + "left*.pgm", folder + "right*.pgm", "--bayer", "bggr", "--calib",
                       folder + "stereo_calib.yml", "--unit", "108mm"});
}

TEST_F(RealSquares, Bumblebee) {
  board = {4, 6};
  square = 0.03F;
  expect_true_squares(calibrate(data("boards/bumblebee2")));
}

TEST_F(RealSquares, StereoPiFisheye) {
  board = {9, 6};
  square = 0.025F;
  expect_true_squares(calibrate(data("boards/stereopi_fisheye")));
}

}  // namespace
}  // namespace stereoscope::test
