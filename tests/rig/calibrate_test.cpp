// The fit, on corners that are worked out and not found. scripts/check-calibration does many more.
#include "rig/calibrate/calibrate.hpp"

#include "base/optional_parts.hpp"
#include "base/vectors.hpp"
#include "support/board_rigs.hpp"
#include "support/testing.hpp"

namespace stereoscope::test {
namespace {

using health::Code;

class RigFit : public testing::Test {
 protected:
  void SetUp() override { SKIP_FOR(why_missing(OptionalPart::ceres)); }

  void look(int count = 10) {
    poses = varied_poses(truth, board, count, random);
    views = seen_at(poses);
  }
  std::vector<BoardView> seen_at(const BoardPoses& where) {
    return simulated_views(truth, board, where, noise, random);
  }

  [[nodiscard]] FitResult fit(const std::vector<FitModel>& models = {FitModel::pinhole5}) const {
    FitRequest request = request_for(truth, board);
    if (!models.empty()) request.models = models;
    return calibrate(request, views);
  }

  void expect_true(const FitResult& result) const {
    ASSERT_TRUE(result.rig) << result.findings.front().message;
    for (std::size_t eye = 0; eye < truth.cameras.size(); ++eye) {
      const auto [focal, margin] = result.eyes.at(eye).focal_length;
      EXPECT_NEAR(focal, truth.cameras[eye].lens.focal_lengths()[0], 2 * margin);
      EXPECT_LT(margin, 0.03 * focal);
    }
    if (!truth.left_to_right) return;
    EXPECT_NEAR(result.baseline->value, cv::norm(truth.left_to_right->translation()),
                2 * result.baseline->margin);
    EXPECT_LT(transfer_error(*result.rig, truth, board, poses), 2.5 * noise);
  }

  void expect_refusal(Code code, const std::vector<FitModel>& models = {FitModel::pinhole5}) const {
    const FitResult result = fit(models);
    EXPECT_FALSE(result.rig);
    EXPECT_EQ(result.verdict, FitVerdict::refused);
    ASSERT_FALSE(result.findings.empty());
    EXPECT_EQ(name_of(result.findings.front().code), name_of(code))
        << result.findings.front().message;
  }

  static std::vector<std::string> dropped(const FitResult& result) {
    return transformed(result.dropped, [](const DroppedView& view) {
      return fmt::format("{} {} {}", view.index, view.eye ? eye_name(*view.eye) : "pair",
                         name_of(view.reason));
    });
  }

  /// As a finder does that starts from another corner.
  void renumber(Sighting& sighting, std::size_t turn) const {
    const std::vector<int> ids = board.symmetries().at(turn);
    const Sighting before = sighting;
    for (const int id : before.ids) sighting.pixels.at(ids.at(id)) = before.pixels.at(id);
  }

  static constexpr double noise = 0.08;
  cv::RNG random{7};
  Board board = parse_board("chess:7x5:40mm");
  StereoRig truth = true_rig(FitModel::pinhole5);
  BoardPoses poses;
  std::vector<BoardView> views;
};

TEST(LensRays, UnprojectUndoesProjectOverTheWholeFrame) {
  for (const FitModel model : all_values<FitModel>()) {
    const Lens lens = true_rig(model).cameras[0].lens;
    for (const cv::Point2d pixel :
         {cv::Point2d(5, 240), {600, 420}, {lens.matrix(0, 2), lens.matrix(1, 2)}})
      EXPECT_LT(cv::norm(lens.project(lens.unproject(pixel).value()).value() - pixel), 1e-6)
          << name_of(model);
  }
  EXPECT_FALSE(true_rig(FitModel::pinhole5).cameras[0].lens.unproject({2000, 240}));
}

TEST_F(RigFit, FindsEachKindOfLensAndSaysHowWell) {
  for (const FitModel model : all_values<FitModel>()) {
    SCOPED_TRACE(name_of(model));
    truth = true_rig(model);
    look();
    const FitResult result = fit({});
    expect_true(result);
    EXPECT_THAT(result.dropped, testing::IsEmpty());
    // The stated row error is the one that OpenCV finds on new views.
    if (result.models.at(0).model == FitModel::double_sphere || model == FitModel::double_sphere)
      continue;
    EXPECT_NEAR(*result.models[0].row_error / opencv_row_error(*result.rig, seen_at(poses)), 1,
                0.25);
  }
}

TEST_F(RigFit, CopesWithAVerticalRigThatConvergesAndHasUnequalEyes) {
  truth.cameras[1] = true_rig(FitModel::pinhole5, {960, 600}).cameras[1];
  truth.left_to_right = cv::Affine3d(cv::Vec3d(-0.3, 0, 0), cv::Vec3d(0, -0.15, 0.02));
  look();
  expect_true(fit());
}

TEST_F(RigFit, CopesWithALongLensAndWithSqueezedFrames) {
  for (const cv::Matx33d& change : {camera_matrix(4, 4, 0, 0), camera_matrix(1, 2, 0, 0)}) {
    truth = true_rig(FitModel::pinhole5);
    for (RigCamera& camera : truth.cameras) camera.lens.matrix = camera.lens.matrix * change;
    look(12);
    expect_true(fit());
  }
}

TEST_F(RigFit, ViewsOfOneEyeCountAndSoDoesOneCameraAlone) {
  look(11);
  for (std::size_t i = 0; i < 8; ++i) views[i].eyes.at(i % 2).reset();
  const FitResult pair = fit();
  expect_true(pair);
  EXPECT_EQ(pair.pairs_used, 3);
  EXPECT_EQ(pair.eyes.at(1).views, 7);

  truth = {.cameras = {truth.cameras[0]}};
  look();
  const FitResult alone = fit();
  expect_true(alone);
  EXPECT_FALSE(alone.baseline);
}

TEST_F(RigFit, MendsBoardsThatOneEyeFoundTurned) {
  board = parse_board("chess:5x5:40mm");
  look();
  for (const std::size_t turn : {1, 2, 3}) renumber(*views[turn].eyes[1], turn);
  renumber(*views[6].eyes[0], 1);
  const FitResult result = fit();
  expect_true(result);
  EXPECT_THAT(result.renumbered, ElementsAre(1, 2, 3, 6));
  EXPECT_EQ(result.pairs_used, 10);
}

TEST_F(RigFit, NamesSpoiledViewsAndIsNotMisledByThem) {
  look(14);
  views[1].eyes[0]->blur = 4;
  views[3].eyes[1] = seen_at({poses[3].translate({0.001, 0.001, 0})})[0].eyes[1];
  views[5].eyes[1] = views[4].eyes[1];
  for (cv::Point2d& pixel : views[7].eyes[1]->pixels) pixel.x += random.gaussian(1.5);
  views[9].eyes[0]->pixels[3].y += 9;
  views.push_back({14, views[0].eyes});
  const FitResult result = fit();
  expect_true(result);
  EXPECT_THAT(dropped(result),
              ElementsAre("1 left blurred", "3 pair not-simultaneous", "5 pair not-simultaneous",
                          "7 right misfit", "14 pair repeated"));
  EXPECT_EQ(result.eyes[0].residuals.size(), 13 * 35 - 1);
}

TEST_F(RigFit, ABoardThatMovesALittleInEveryPairDoesNotBendTheLenses) {
  look(12);
  const double still_margin = fit().eyes.at(0).focal_length.margin;
  for (BoardView& view : views) {
    const cv::Point2d slip(random.gaussian(8 * noise), random.gaussian(8 * noise));
    for (cv::Point2d& pixel : view.eyes[1]->pixels) pixel += slip;
  }
  const FitResult result = fit();
  ASSERT_TRUE(result.rig) << result.findings.front().message;
  EXPECT_THAT(dropped(result), ElementsAre());
  const auto [focal, margin] = result.eyes.at(0).focal_length;
  EXPECT_NEAR(focal, truth.cameras[0].lens.focal_lengths()[0], 1.5 * margin);
  EXPECT_LT(margin, 2 * still_margin);
  EXPECT_NEAR(result.baseline->value, cv::norm(truth.left_to_right->translation()),
              1.5 * result.baseline->margin);
}

TEST_F(RigFit, IsOnlyRoughIfManyPairsDisagree) {
  look(12);
  for (const std::size_t pair : {2, 5, 8, 11}) std::swap(views[pair].eyes[0], views[pair].eyes[1]);
  const FitResult result = fit();
  EXPECT_EQ(result.verdict, FitVerdict::rough);
  EXPECT_THAT(result.next_steps, testing::Contains(HasSubstr("The eyes disagree in")));
}

TEST_F(RigFit, MeasuresTheBoardsBend) {
  look();
  constexpr double sag = 0.002;
  for (BoardView& view : views) {
    for (const int id : view.eyes[0]->ids) {
      const cv::Point2d place = board.point(id);
      const cv::Vec3d bent =
          poses[view.index] * cv::Vec3d(place.x, place.y, sag * std::pow(place.x / 0.12 - 1, 2));
      view.eyes[0]->pixels[id] =
          *truth.cameras[0].lens.project(bent) + cv::Point2d(random.gaussian(noise), 0);
      view.eyes[1]->pixels[id] = *truth.cameras[1].lens.project(*truth.left_to_right * bent);
    }
  }
  const FitResult result = fit();
  expect_true(result);
  EXPECT_NEAR(result.board_bend, sag, 0.1 * sag);
}

TEST_F(RigFit, SaysWhereTheBoardHasNotBeen) {
  look(40);
  std::erase_if(views, [](const BoardView& view) { return view.eyes[0]->pixels.back().x > 440; });
  const FitResult result = fit();
  EXPECT_THAT(result.next_steps,
              testing::Contains(AllOf(HasSubstr("left frame"), HasSubstr("upper right, right"))));
  ASSERT_EQ(result.depth_errors.size(), 4);
  EXPECT_GT(result.depth_errors[3].from_calibration, 10 * result.depth_errors[0].from_calibration);
}

TEST_F(RigFit, RefusesTooFewAndTooSimilarViews) {
  look(4);
  expect_refusal(Code::too_few_views);
  views = seen_at(BoardPoses(12, poses[0]));
  expect_refusal(Code::similar_views);
  poses.clear();
  for (int i = 0; i < 9; ++i)
    poses.emplace_back(cv::Vec3d(0, 0, 0.02 * i),
                       cv::Vec3d(0.03 * i - 0.22, 0.1 * (i % 3) - 0.2, 0.7));
  views = seen_at(poses);
  expect_refusal(Code::similar_views);
}

TEST_F(RigFit, RefusesEyesThatAreSwappedTheSameOrOutOfStep) {
  look(8);
  const std::vector<BoardView> sound = views;
  for (BoardView& view : views) std::swap(view.eyes[0], view.eyes[1]);
  expect_refusal(Code::eyes_swapped);
  for (BoardView& view : views) view.eyes[1] = view.eyes[0];
  expect_refusal(Code::same_camera);
  for (BoardView& view : views)
    view.eyes = {sound[view.index].eyes[0], sound[(view.index + 1) % 8].eyes[1]};
  expect_refusal(Code::pairs_disagree);
}

TEST_F(RigFit, RefusesAWrongBoardAndAWrongModel) {
  look(8);
  for (const Board& wrong : {Board{BoardKind::chess, 5, 7, {0.04, 0.04}},
                             {BoardKind::chess, 7, 5, {40, 40}},
                             {BoardKind::chess, 7, 5, {0.04, 0.042}}}) {
    board = wrong;
    expect_refusal(Code::wrong_board);
  }

  board = parse_board("chess:7x5:40mm");
  truth = true_rig(FitModel::double_sphere);
  look(12);
  expect_refusal(Code::poor_fit, {FitModel::pinhole4});
}

TEST_F(RigFit, ReportsProgressAndStopsWhenAsked) {
  look(6);
  std::stop_source stop;
  std::vector<double> shares;
  const auto progress = [&](double share) {
    shares.push_back(share);
    if (share > 0) stop.request_stop();
  };
  EXPECT_THAT(
      error_of([&] { calibrate(request_for(truth, board), views, progress, stop.get_token()); }),
      HasSubstr("interrupted"));
  EXPECT_EQ(shares.size(), 2);
}

}  // namespace
}  // namespace stereoscope::test
