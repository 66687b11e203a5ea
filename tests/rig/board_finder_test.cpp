// The finders, on rendered boards whose truth is known and on real ones.
#include <opencv2/calib3d.hpp>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include "support/boards.hpp"
#include "support/testing.hpp"

namespace stereoscope::test {
namespace {

const BoardCamera& barrel_camera() {
  static const BoardCamera camera(
      {.matrix = camera_matrix(500, 500, 322, 236), .distortion = {-0.2, 0.06, 0, 0}}, {640, 480});
  return camera;
}

class EachBoard : public testing::TestWithParam<const char*> {
 protected:
  void SetUp() override { SKIP_FOR(finder_problem(board)); }

  const Board board = parse_board(GetParam());
  const BoardCamera& camera = barrel_camera();
};

TEST_P(EachBoard, IsFoundWholeAndUnbiasedHoweverItIsTurned) {
  for (const cv::Vec3d& turn : {cv::Vec3d(0.6, 0.2, 0.1), {-0.3, 0.5, 1.7}, {0.2, -0.7, 2.9}}) {
    const cv::Affine3d pose = board_pose(board, {0.1, -0.05, 1}, 1.8, turn);
    const auto seen = find_board(board, camera.picture(board, pose, {.gamma = 2, .shading = 0.5}));
    ASSERT_TRUE(seen) << turn;
    EXPECT_EQ(seen->ids.size(), board.grid().area()) << turn;
    EXPECT_LT(camera.error(board, pose, *seen), 0.05) << turn;
  }
}

TEST_P(EachBoard, IsFoundInADarkDeepPictureBesideALamp) {
  const cv::Affine3d pose = board_pose(board, {0.1, 0.1, 1}, 1.8, {0.3, 0.3, 0.3});
  cv::Mat picture = camera.picture(board, pose, {.noise = 0.02, .white = 300});
  picture(cv::Rect(0, 0, 90, 70)) = 4095;
  const auto seen = find_board(board, picture);
  ASSERT_TRUE(seen);
  EXPECT_LT(camera.error(board, pose, *seen), 0.1);
}

TEST_P(EachBoard, IsNotFoundWhereItIsNot) {
  const cv::Mat room = camera.picture(board, board_pose(board, {1, 0, -1}, 2));
  for (const cv::Mat& picture : {room, cv::Mat(48, 64, CV_16U, 7.0), cv::Mat(4, 4, CV_8U, 0.0),
                                 cv::Mat(4, 3000, CV_8U, 0.0)})
    EXPECT_FALSE(find_board(board, picture));
}

INSTANTIATE_TEST_SUITE_P(Kinds, EachBoard,
                         testing::Values("chess:9x6:25mm", "chess:5x5:25mm",
                                         "charuco:8x6:30mm:22mm:4x4_50", "circles:7x6:30mm",
                                         "circles:4x11:20mm:asymmetric", "aprilgrid:4x3:88mm:0.3"));

TEST(BoardFinder, IsMorePreciseThanOpenCv) {
  const Board board = parse_board("chess:9x6:25mm");
  const cv::Affine3d pose = board_pose(board, {0.2, 0.1, 1}, 1.8, {0.5, -0.3, 0.2});
  const cv::Mat picture = barrel_camera().picture(board, pose, {.blur = 1.2, .noise = 0.01});
  const Sighting ours = find_board(board, picture).value();
  const auto error_of_corners = [&](const std::vector<cv::Point2f>& corners) {
    return barrel_camera().error(board, pose, {ours.ids, {corners.begin(), corners.end()}});
  };
  std::vector<cv::Point2f> corners;
  ASSERT_TRUE(cv::findChessboardCorners(picture, board.grid(), corners));
  cv::cornerSubPix(picture, corners, {5, 5}, {-1, -1}, {3, 50, 1e-3});
  // OpenCV agrees with the renderer about where a pixel's centre is.
  EXPECT_LT(error_of_corners(corners), 0.2);
  EXPECT_LT(barrel_camera().error(board, pose, ours), error_of_corners(corners) / 2);
  EXPECT_NEAR(ours.blur, 1.3, 0.2);
}

TEST(BoardFinder, FollowsASmallBoardIntoAFisheyesRim) {
  const BoardCamera camera(
      {LensModel::equidistant, camera_matrix(105, 105, 160, 120), {0, 0, 0, 0}}, {320, 240});
  const Board board = parse_board("chess:9x6:25mm");
  for (const auto& [direction, distance] :
       {std::pair{cv::Vec3d(1.5, 0.3, 1), 1.3}, {{0.1, 0, 1}, 0.45}}) {
    const cv::Affine3d pose = board_pose(board, direction, distance, {0.2, 0.2, 0.1});
    const auto seen = find_board(board, camera.picture(board, pose));
    ASSERT_TRUE(seen);
    EXPECT_EQ(seen->ids.size(), 54);
    EXPECT_LT(camera.error(board, pose, *seen), 0.06);
  }
}

TEST(BoardFinder, TellsAChessboardsEndsApartByTheirColours) {
  const Board board = parse_board("chess:9x6:25mm");
  for (const double roll : {0.1, 1.6, 3.1, -1.5}) {
    const cv::Affine3d pose = board_pose(board, {0, 0, 1}, 2, {0, 0, roll});
    const Sighting seen = find_board(board, barrel_camera().picture(board, pose)).value();
    EXPECT_LT(cv::norm(seen.pixels[0] - barrel_camera().truth(board, pose).pixels[0]), 0.2) << roll;
  }
}

TEST(BoardFinder, NamesTheBoardThatIsThereInsteadOfTakingAPartOfIt) {
  for (const auto& [real, stated] : std::vector<std::pair<std::string, std::string>>{
           {"chess:9x6:25mm", "chess:8x6:25mm"},
           {"chess:9x6:25mm", "chess:10x7:25mm"},
           {"circles:7x6:30mm", "circles:5x4:30mm"},
           {"circles:4x11:20mm:asymmetric", "circles:4x11:20mm"},
           {"charuco:8x6:30mm:22mm:4x4_50", "charuco:6x8:30mm:22mm:4x4_50"},
           {"charuco:8x6:30mm:22mm:4x4_50", "charuco:8x5:30mm:22mm:4x4_50"},
           {"charuco:8x6:30mm:22mm:5x5_50", "charuco:8x6:30mm:22mm:4x4_50"},
           {"aprilgrid:4x3:88mm:26.4mm", "aprilgrid:3x4:88mm:26.4mm"}}) {
    const Board board = parse_board(real);
    if (!finder_problem(board).empty()) continue;
    const cv::Mat picture =
        barrel_camera().picture(board, board_pose(board, {0, 0, 1}, 1.7, {0.2, 0.2, 0.2}));
    EXPECT_FALSE(find_board(parse_board(stated), picture)) << stated;
    const std::optional<Board> other = find_other_board(parse_board(stated), picture);
    EXPECT_EQ(other ? to_string(*other) : "nothing", real) << stated;
  }
}

TEST(BoardFinder, LooksPastATiledFloorAndASmallerBoard) {
  const Board board = parse_board("chess:7x5:25mm");
  const cv::Affine3d pose = board_pose(board, {0.33, -0.2, 1}, 3.2, {0.2, 0.2, 0.1});
  cv::Mat picture = barrel_camera().picture(board, pose);
  const Board floor = parse_board("chess:19x9:25mm");
  barrel_camera()
      .picture(floor, board_pose(floor, {0, 0.3, 1}, 0.9, {-0.8, 0, 0}))
      .rowRange(250, 480)
      .copyTo(picture.rowRange(250, 480));
  const Board small = parse_board("chess:4x4:25mm");
  const cv::Rect corner(0, 0, 320, 250);
  barrel_camera().picture(small, board_pose(small, {-0.33, -0.22, 1}, 4.5))(corner).copyTo(
      picture(corner));
  const auto seen = find_board(board, picture);
  ASSERT_TRUE(seen);
  EXPECT_LT(barrel_camera().error(board, pose, *seen), 0.05);
}

TEST(BoardFinder, NumbersAPartOfABoardByItsMarkers) {
  for (const char* text : {"charuco:12x8:30mm:22mm:4x4_50", "aprilgrid:6x6:88mm:0.3"}) {
    const Board board = parse_board(text);
    if (!finder_problem(board).empty()) continue;
    const cv::Affine3d pose = board_pose(board, {0.4, 0.2, 1}, 1.1, {0.2, -0.2, 0.3});
    cv::Mat picture = barrel_camera().picture(board, pose);
    picture.colRange(440, 470) = 90;  // An arm, which parts it in two.
    const Sighting seen = find_board(board, picture).value();
    EXPECT_GT(seen.ids.size(),
              0.7 * static_cast<double>(barrel_camera().truth(board, pose).ids.size()))
        << text;
    EXPECT_LT(barrel_camera().error(board, pose, seen), 0.15) << text;
  }
}

TEST(BoardFinder, TakesEitherPrintOfCharucoAndNumbersEveryPartOfItAlike) {
  for (const std::string text : {"charuco:8x6:30mm:22mm:4x4_50", "charuco:9x6:30mm:22mm:4x4_50"}) {
    const Board stated = parse_board(text);
    const Board printed = parse_board(text + ":legacy");
    SKIP_FOR(finder_problem(stated));
    for (const double side : {-0.5, 0.0, 0.5}) {
      const cv::Affine3d pose = board_pose(printed, {side, 0, 1}, 1.5);
      Sighting seen = find_board(stated, barrel_camera().picture(printed, pose)).value();
      // With odd columns it is numbered as the stated print, which lies a square to the left.
      for (int& id : seen.ids) id -= stated.columns % 2;
      EXPECT_LT(barrel_camera().error(printed, pose, seen), 0.1) << text << side;
    }
  }
}

TEST(BoardFinder, AgreesWithOpenCvOnRealChessboardsAndFindsThemAtHalfSize) {
  SKIP_WITHOUT_DATA();
  for (const auto& [file, text] : {std::pair{"bumblebee2/left03.jpg", "chess:4x6:30mm"},
                                   {"stereopi_fisheye/right49.png", "chess:9x6:25mm"}}) {
    const Board board = parse_board(text);
    cv::Mat picture = cv::imread(data(std::string("boards/") + file), cv::IMREAD_GRAYSCALE);
    std::vector<cv::Point2f> theirs;
    ASSERT_TRUE(cv::findChessboardCornersSB(picture, board.grid(), theirs));
    const Sighting ours = find_board(board, picture).value();
    ASSERT_EQ(ours.pixels.size(), theirs.size());
    if (cv::norm(cv::Point2d(theirs[0]) - ours.pixels[0]) > 5) std::ranges::reverse(theirs);
    cv::resize(picture, picture, {}, 0.5, 0.5, cv::INTER_AREA);
    const Sighting small = find_board(board, picture).value();
    for (std::size_t i = 0; i < theirs.size(); ++i) {
      EXPECT_LT(cv::norm(cv::Point2d(theirs[i]) - ours.pixels[i]), 0.6) << file;
      EXPECT_LT(cv::norm(small.pixels.at(i) * 2 + cv::Point2d(0.5, 0.5) - ours.pixels[i]), 0.3)
          << file;
    }
  }
}

TEST(BoardFinder, NumbersARealCharucoAlikeInBothEyes) {
  SKIP_WITHOUT_DATA();
  const Board board = parse_board("charuco:31x16:49.33mm:38.46mm:4x4_250");
  SKIP_FOR(finder_problem(board));
  const Sighting left =
      find_board(board, cv::imread(data("boards/wide_charuco/left00.png"), cv::IMREAD_GRAYSCALE))
          .value();
  const Sighting right =
      find_board(board, cv::imread(data("boards/wide_charuco/right00.png"), cv::IMREAD_GRAYSCALE))
          .value();
  int shared = 0;
  for (std::size_t i = 0; i < left.ids.size(); ++i) {
    const auto same = std::ranges::find(right.ids, left.ids[i]);
    if (same == right.ids.end()) continue;
    ++shared;
    EXPECT_NEAR(left.pixels[i].y, right.pixels[same - right.ids.begin()].y, 40);
  }
  EXPECT_GT(shared, 200);
}

}  // namespace
}  // namespace stereoscope::test
