#include <nlohmann/json.hpp>
#include <opencv2/imgcodecs.hpp>

#include "base/optional_parts.hpp"
#include "io/calib/load_calibration.hpp"
#include "io/calib/write_rig.hpp"
#include "rig/geometry/rectified_rig.hpp"
#include "support/board_rigs.hpp"
#include "support/checking.hpp"
#include "support/working_folder.hpp"

namespace stereoscope::test {
namespace {

/// Rendered once, and small, as these tests also run under the sanitizers.
struct BoardScene {
  static const BoardScene& get() {
    static const BoardScene scene;
    return scene;
  }

  BoardScene() {
    cv::RNG random(3);
    poses = varied_poses(truth, board, 7, random);
    const std::vector<BoardCamera> cameras = cameras_of(truth);
    for (const cv::Affine3d& pose : poses)
      pairs.push_back({cameras[0].picture(board, pose),
                       cameras[1].picture(board, *truth.left_to_right * pose)});
  }

  Board board = parse_board("chess:6x5:40mm");
  StereoRig truth = true_rig(FitModel::pinhole4, {400, 300});
  BoardPoses poses;
  std::vector<Eyes> pairs;
};

class CalibrateCommand : public Checking {
 protected:
  void SetUp() override { SKIP_FOR(why_missing(OptionalPart::ceres)); }

  [[nodiscard]] Words as_usual() const {
    return {"--board", to_string(scene.board), "-o", path("rig.yml"), "--model", "pinhole4"};
  }
  Outcome calibrate_from(const Words& words) {
    return run_stereoscope(Words{"calibrate"} + as_usual() + words);
  }

  void expect_true_rig(const std::vector<std::filesystem::path>& files) const {
    const Calibration loaded = load_calibration({.calib = files}, {});
    EXPECT_THAT(loaded.report.warnings, testing::IsEmpty());
    EXPECT_NEAR(loaded.report.baseline.value() * loaded.report.unit.value(), 0.06, 0.0003);
    for (const std::size_t eye : {0, 1})
      EXPECT_LT(
          cv::norm(loaded.rig->rig.cameras[eye].lens.matrix - scene.truth.cameras[eye].lens.matrix),
          3);
  }

  void expect_refusal(const Words& words, const std::string& code, const std::string& part) {
    const Outcome outcome = calibrate_from(words);
    EXPECT_EQ(outcome.status, 3) << outcome.err;
    EXPECT_THAT(outcome.out,
                AllOf(HasSubstr('\n' + code + '\n'), HasSubstr(part), HasSubstr("refused")));
    EXPECT_FALSE(std::filesystem::exists(path("rig.yml")));
  }

  const BoardScene& scene = BoardScene::get();
};

TEST_F(CalibrateCommand, WritesAFileAVerdictAndAPictureAndReplacesNothingUnasked) {
  std::vector<Eyes> pairs = scene.pairs;
  pairs.push_back({pairs[0][0] * 0, pairs[0][1] * 0});
  const Words sources = save(pairs);
  const Outcome outcome =
      calibrate_from(sources + Words{"--json", "-q", "--report", path("fit.png")});
  EXPECT_EQ(outcome.err, "");
  const nlohmann::json verdict = result_of(outcome);
  EXPECT_EQ(verdict.at("files"), nlohmann::json::array({path("rig.yml")}));
  EXPECT_THAT(verdict.at("row_error_px").get<double>(),
              AllOf(testing::Gt(0.001), testing::Lt(0.1)));
  EXPECT_EQ(verdict.at("dropped"),
            nlohmann::json::parse(R"([{"index": 7, "eye": null, "reason": "no-board"}])"));
  EXPECT_THAT(verdict.at("next").dump(), HasSubstr("Take 13 more views"));
  expect_true_rig({path("rig.yml")});
  EXPECT_GT(cv::imread(path("fit.png")).cols, 1000);

  write("rig.yml", "mine");
  EXPECT_THAT(calibrate_from(sources).err, HasSubstr("--overwrite"));
  EXPECT_EQ(read_file(path("rig.yml")), "mine");
  EXPECT_THAT(calibrate_from(sources + Words{"--overwrite"}).out, HasSubstr("baseline: "));
  expect_true_rig({path("rig.yml")});
}

TEST_F(CalibrateCommand, ReadsOneDeepMosaicOfBothEyesThatLieOnTheirSides) {
  for (std::size_t i = 0; i < scene.pairs.size(); ++i) {
    Eyes turned;
    for (const std::size_t eye : {0, 1})
      cv::rotate(scene.pairs[i].at(eye), turned.at(eye), cv::ROTATE_90_COUNTERCLOCKWISE);
    cv::Mat both;
    cv::hconcat(turned[0], turned[1], both);
    const cv::Mat gains =
        cv::repeat(cv::Mat(cv::Matx22f(7, 16, 16, 9)), both.rows / 2, both.cols / 2);
    both.convertTo(both, CV_32F);
    cv::Mat(both.mul(gains)).convertTo(both, CV_16U);
    cv::imwrite(path(fmt::format("both{}.png", i)), both);
  }
  const Outcome outcome = calibrate_from({path("both*.png"), "--split", "side-by-side", "--bayer",
                                          "rggb", "--rotate", "90", "--format", "ros"});
  ASSERT_EQ(outcome.status, 0) << outcome.out << outcome.err;
  expect_true_rig({path("rig_left.yml"), path("rig_right.yml")});
  EXPECT_THAT(read_file(path("rig_left.yml")), HasSubstr("--rotate 90"));
}

TEST_F(CalibrateCommand, IgnoresARecordingsCalibrationAndKeepsItsOrientation) {
  std::vector<Eyes> mirrored(scene.pairs.size());
  for (std::size_t i = 0; i < mirrored.size(); ++i) {
    for (const std::size_t eye : {0, 1}) cv::flip(scene.pairs[i].at(eye), mirrored[i].at(eye), 1);
  }
  const std::string other = write(
      "other.yml", rig_as_files(true_rig(FitModel::pinhole8, {400, 300}), RigFormat::opencv)[0]);
  ASSERT_EQ(run_stereoscope(
                Words{"record", "--flip", "horizontal", "--calib", other, "-o", path("take.mcap")} +
                save(mirrored))
                .status,
            0);
  const Outcome outcome = calibrate_from({path("take.mcap"), "--format", "kalibr"});
  ASSERT_EQ(outcome.status, 0) << outcome.out << outcome.err;
  expect_true_rig({path("rig.yml")});
}

TEST_F(CalibrateCommand, SearchesOnlyAPartOfALongSource) {
  const std::string frames = write("long.raw", std::string(5000 * 16 * 16, 'x'));
  const Outcome outcome =
      calibrate_from({frames, "--size", "16x16", "--pixel-format", "Mono8", "--json"});
  const nlohmann::json verdict = nlohmann::json::parse(outcome.out);
  EXPECT_EQ(verdict.at("findings").at(0).at("code"), "board-not-found");
  EXPECT_EQ(verdict.at("views"), 960);
  EXPECT_GT(verdict.at("dropped").back().at("index"), 4990);
}

TEST_F(CalibrateCommand, NamesWhatIsWrongAndWritesNoFile) {
  const Words sources = save(scene.pairs);
  expect_refusal({sources[1], sources[0]}, "eyes-swapped", "60.0 mm to the left");
  expect_refusal(sources + Words{"--frames", "3"}, "too-few-views", "3 of 3 views");
  expect_refusal(sources + Words{"--start", "1", "--frames", "2", "--board", "chess:7x6:40mm"},
                 "wrong-board", "--board chess:6x5:40mm");
}

TEST_F(CalibrateCommand, RefusesBadUsageBeforeAnyWork) {
  const Words sources = save({scene.pairs[0]});
  for (const auto& [words, part] :
       std::vector<std::pair<Words, std::string>>{{{"--model", "double-sphere"}, "--format kalibr"},
                                                  {{"--lens-model", "equidistant"}, "disagree"},
                                                  {{"-o", path("rig.json")}, ".yml"}}) {
    const Outcome outcome = calibrate_from(sources + words);
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr(part));
  }
  const std::string target = write("target.yaml",
                                   "target_type: checkerboard\ntargetCols: 6\ntargetRows: "
                                   "5\nrowSpacingMeters: 0.04\ncolSpacingMeters: 0.04\n");
  EXPECT_THAT(calibrate_from(sources + Words{"--board", target, "-o", target, "--overwrite"}).err,
              HasSubstr("is an input"));
}

TEST_F(CalibrateCommand, AFolderOfThatNameIsStillASource) {
  std::filesystem::create_directory(path("calibrate"));
  const WorkingFolder here(path());
  EXPECT_THAT(run_stereoscope({"calibrate"}).err,
              AllOf(HasSubstr("calibrate"), Not(HasSubstr("--help"))));
  EXPECT_THAT(run_stereoscope({"calibrate", "-o", "rig.yml"}).err, HasSubstr("no source"));
}

class CheckOnBoard : public Checking {
 protected:
  nlohmann::json checked(const Words& calibration) {
    const Words words{"check", "--json", "--board", to_string(scene.board)};
    return nlohmann::json::parse(run_stereoscope(words + sources + calibration).out);
  }
  Words file_of(const StereoRig& rig) {
    return {"--calib", write("rig.yml", rig_as_files(rig, RigFormat::opencv)[0])};
  }

  const BoardScene& scene = BoardScene::get();
  Words sources = save({scene.pairs[2], scene.pairs[3]});
};

TEST_F(CheckOnBoard, PassesTheTruthAndSoItsTables) {
  ASSERT_EQ(run_stereoscope(Words{"maps", "-o", path("maps.npz")} + file_of(scene.truth)).status,
            0);
  for (const Words& calibration : {file_of(scene.truth), Words{"--maps", path("maps.npz")}}) {
    const nlohmann::json report = checked(calibration);
    EXPECT_LT(report.at("board").at("row_error_px"), 0.08);
    EXPECT_NEAR(report.at("board").at("scale_error_percent"), 0, 0.2);
    EXPECT_THAT(report.at("findings").dump(), Not(HasSubstr("wrong-scale")));
  }
}

TEST_F(CheckOnBoard, MeasuresAKnockAndABaselineThatRowsCannotShow) {
  StereoRig rig = scene.truth;
  rig.cameras[1].lens.matrix(1, 2) += 1;
  rig.left_to_right->translation(rig.left_to_right->translation() * 1.05);
  const nlohmann::json report = checked(file_of(rig));
  EXPECT_NEAR(report.at("board").at("row_error_px"), 1, 0.1);
  EXPECT_NEAR(report.at("board").at("scale_error_percent"), 5, 0.3);
  EXPECT_THAT(report.at("findings").dump(),
              AllOf(HasSubstr("vertical-misalignment"), HasSubstr("wrong-scale")));
  EXPECT_THAT(checked(file_of(rig) + Words{"--board", "chess:7x6:40mm"}).at("findings").dump(),
              HasSubstr("wrong-board"));
}

}  // namespace
}  // namespace stereoscope::test
