// Which views are taken, and what is asked for next.
#include "rig/guide/view_guide.hpp"

#include "support/boards.hpp"
#include "support/testing.hpp"

namespace stereoscope::test {
namespace {

using std::chrono::milliseconds;

class Guide : public testing::Test {
 protected:
  [[nodiscard]] BoardView view_of(const cv::Vec3d& direction, double distance,
                                  const cv::Vec3d& turn = {}) const {
    const cv::Affine3d pose = board_pose(board, direction, distance, turn);
    return {0, {camera.truth(board, pose), camera.truth(board, pose.translate({-0.02, 0, 0}))}};
  }

  /// Holds the board still for a second, and gives the number of views that this takes.
  int hold(const BoardView& view) {
    int taken = 0;
    for (int look = 0; look < 10; ++look) {
      time += milliseconds(100);
      if (!guide.watch(view, time)) continue;
      guide.take(view);
      ++taken;
    }
    return taken;
  }

  void cover_the_frames() {
    for (const double x : {0.0, -0.35, 0.35}) {
      for (const double y : {0.0, -0.28, 0.28}) hold(view_of({x, y, 1}, 2.4));
    }
  }

  const Board board = parse_board("chess:9x6:25mm");
  const BoardCamera camera{
      {LensModel::equidistant, camera_matrix(250, 250, 160, 120), {0, 0, 0, 0}}, {320, 240}};
  ViewGuide guide{{board, {{320, 240}, {320, 240}}}};
  Duration time{};
};

TEST_F(Guide, TakesAStillBoardOnceAndAMovingOneNever) {
  for (int step = 0; step < 20; ++step)
    EXPECT_FALSE(guide.watch(view_of({0.01 * step, 0, 1}, 2), time += milliseconds(100)));
  const BoardView view = view_of({0, 0, 1}, 2);
  EXPECT_FALSE(guide.watch(view, time += milliseconds(100)));
  EXPECT_FALSE(guide.watch(view, time += milliseconds(100)));
  EXPECT_EQ(guide.instruction().text, "Hold the board still");
  EXPECT_EQ(hold(view), 1);
  EXPECT_EQ(hold(view_of({0, 0, 1}, 2.05)), 0);
  EXPECT_EQ(hold(view_of({0, 0, 1}, 2.05, {0, 0.6, 0})), 1);
  EXPECT_EQ(hold({}), 0);
  EXPECT_THAT(guide.instruction().text, HasSubstr("whole board"));
}

TEST_F(Guide, TakesOneEyesViewOnlyForNewParts) {
  BoardView view = view_of({0, 0, 1}, 2);
  view.eyes[0].reset();
  EXPECT_EQ(hold(view), 1);
  EXPECT_TRUE(guide.coverage(0).none());
  EXPECT_TRUE(guide.coverage(1)[40]);
  view = view_of({0, 0, 1}, 2.6, {0, 0.5, 0});
  view.eyes[0].reset();
  EXPECT_EQ(hold(view), 0);
}

TEST_F(Guide, AnUndoneViewIsForgottenAndNotTakenAgainUntilTheBoardMoves) {
  const BoardView view = view_of({0, 0, 1}, 2);
  hold(view);
  guide.undo();
  EXPECT_EQ(guide.progress(), 0);
  EXPECT_EQ(hold(view), 0);
  hold({});
  EXPECT_EQ(hold(view), 1);
}

TEST_F(Guide, EachInstructionIsMetByDoingWhatItSays) {
  hold(view_of({0, 0, 1}, 2.4));
  EXPECT_EQ(guide.instruction().text, "Move the board to the upper left of the left picture");
  EXPECT_EQ(guide.instruction().cells, cv::Rect(0, 0, 3, 3));
  cover_the_frames();
  // Turning about y by a positive angle takes the left edge away.
  for (const auto& [side, turn] : {std::pair{"left", cv::Vec3d(0, 0.6, 0)},
                                   {"right", {0, -0.6, 0}},
                                   {"top", {-0.6, 0, 0}},
                                   {"bottom", {0.6, 0, 0}}}) {
    for (const double x : {-0.15, 0.15}) {
      EXPECT_THAT(guide.instruction().text, AllOf(HasSubstr("Tilt"), HasSubstr(side)));
      EXPECT_EQ(hold(view_of({x, 0, 1}, 2.4, turn)), 1);
    }
  }
  EXPECT_THAT(guide.instruction().text, HasSubstr("closer"));
  hold(view_of({0, 0, 1}, 1.5));
  EXPECT_THAT(guide.instruction().text, HasSubstr("farther"));
  hold(view_of({0, 0, 1}, 3.2));
  EXPECT_THAT(guide.instruction().text, HasSubstr("new place"));
  EXPECT_LT(guide.progress(), 1);
  hold(view_of({0.3, 0, 1}, 3.2));
  EXPECT_EQ(guide.progress(), 1);
}

TEST_F(Guide, StopsAskingForAPlaceThatCannotBeReached) {
  hold(view_of({0, 0, 1}, 2.4));
  for (int view = 0; view < 6; ++view) {
    EXPECT_THAT(guide.instruction().text, HasSubstr("upper left of the left"));
    guide.take(view_of({0, 0, 1}, 2.4));
  }
  EXPECT_THAT(guide.instruction().text, Not(HasSubstr("upper left of the left")));
}

TEST_F(Guide, StopsAskingAfterLongTryingButNotWhileTheBoardLiesStill) {
  const std::array views{view_of({0, 0, 1}, 2.4), view_of({0, 0, 1}, 2.7)};
  for (int second = 0; second < 30; ++second) hold(views[0]);
  EXPECT_THAT(guide.instruction().text, HasSubstr("upper left of the left"));
  for (int second = 1; second < 30; ++second) hold(views.at(second % 2));
  EXPECT_THAT(guide.instruction().text, HasSubstr("upper left of the right"));
}

}  // namespace
}  // namespace stereoscope::test
