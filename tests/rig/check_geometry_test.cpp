// `check` on pairs whose rows were moved by known amounts.
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include "support/checking.hpp"

namespace stereoscope::test {
namespace {

using testing::Contains;
using testing::IsEmpty;
using testing::IsSubsetOf;

using CheckGeometry = Checking;

cv::Mat turned(const cv::Mat& picture, cv::RotateFlags how) {
  cv::Mat result;
  cv::rotate(picture, result, how);
  return result;
}

TEST_F(CheckGeometry, TheDemoIsSoundWithItsCalibrationAndNotWithout) {
  const Checked sound = check({"demo", "--frames", "7"});
  EXPECT_THAT(sound.codes, IsEmpty()) << sound.text;
  EXPECT_LT(sound.error_px.value(), 0.15);
  const Checked raw = check_pair(demo_pair(), {"--bayer", "rggb"});
  EXPECT_THAT(raw.codes, ElementsAre("vertical-misalignment"));
  EXPECT_NEAR(raw.roll_deg, 1.5, 0.3);
  EXPECT_THAT(raw.text,
              AllOf(HasSubstr("px higher"), HasSubstr("degrees clockwise"), HasSubstr("% larger")));
}

TEST_F(CheckGeometry, MeasuresOffsetRollAndScale) {
  const auto [left, right] = rectified({"demo"});
  for (const double offset : {0.3, 0.5, -1.0, 3.0}) {
    const Checked checked = check_pair({left, moved(right, {0, offset})});
    std::cout << fmt::format("demo: {} px measured as {}\n", offset, checked.error_px.value());
    EXPECT_NEAR(checked.error_px.value(), std::abs(offset), 0.1);
    EXPECT_NEAR(checked.offset_px, offset, 0.1);
    if (offset == 0.5) continue;
    EXPECT_EQ(checked.codes, offset == 0.3 ? Words{} : Words{"vertical-misalignment"});
  }
  const Checked mixed = check_pair({left, moved(right, {0, 2}, 0.4, 1.01)});
  EXPECT_NEAR(mixed.offset_px, 2, 0.2);
  EXPECT_NEAR(mixed.roll_deg, 0.4, 0.03);
  EXPECT_NEAR(mixed.scale_percent, 1, 0.1);
}

TEST_F(CheckGeometry, MeasuresOffsetsInRealPairs) {
  SKIP_WITHOUT_DATA();
  for (const std::string name : {"wide", "euroc", "chair01"}) {
    const RealRig rig = real_rig(name);
    const auto [left, right] = rectified(Words{rig.left, rig.right} + rig.options);
    for (const double offset : {0.5, 1.0, 3.0}) {
      const double error = check_pair({left, moved(right, {0, offset})}).error_px.value();
      std::cout << fmt::format("{}: {} px measured as {}\n", name, offset, error);
      EXPECT_NEAR(error, offset, 0.2) << name;
    }
  }
}

TEST_F(CheckGeometry, SoundRealRigsRaiseNothingOfGeometryOrFormat) {
  SKIP_WITHOUT_DATA();
  for (const RealRig& rig : real_rigs()) {
    const Checked checked = check(Words{rig.left, rig.right} + rig.options);
    std::cout << fmt::format("{}: {} px\n", rig.name, checked.error_px.value());
    // EuRoC's cameras set their exposures apart, and face a white window.
    const Words allowed = rig.name == "euroc" ? Words{"exposure-mismatch", "clipping"} : Words{};
    EXPECT_THAT(checked.codes, IsSubsetOf(allowed)) << rig.name << ": " << checked.text;
    EXPECT_THAT(checked.notes, Not(Contains(has_pattern("doubt|not measured|One pair"))))
        << rig.name;
  }
}

TEST_F(CheckGeometry, FindsSwappedRealEyesAndIsNotFooledByCamerasThatConverge) {
  SKIP_WITHOUT_DATA();
  for (const std::string name : {"office", "stereopi", "board05"}) {
    const RealRig rig = real_rig(name);
    EXPECT_THAT(check(Words{rig.right, rig.left} + rig.options).codes, ElementsAre("eyes-swapped"));
  }
  // Nearly all of this pair's raw disparities are negative.
  const RealRig office = real_rig("office");
  EXPECT_THAT(check({office.left, office.right, "--bayer", "bggr"}).codes,
              ElementsAre("vertical-misalignment"));
}

TEST_F(CheckGeometry, FindsSwappedEyes) {
  const Eyes raw = demo_pair();
  EXPECT_THAT(check_pair({raw[1], raw[0]}, as_demo()).codes, ElementsAre("eyes-swapped"));
  EXPECT_THAT(check_pair({raw[1], raw[0]}, {"--bayer", "rggb"}).codes, Contains("eyes-swapped"));
  const Eyes level = rectified({"demo"});
  EXPECT_THAT(check_pair({level[1], level[0]}).codes, ElementsAre("eyes-swapped"));
}

TEST_F(CheckGeometry, FindsOneCameraGivenTwice) {
  const cv::Mat frame = demo_pair()[0];
  EXPECT_THAT(check_pair({frame, frame}, as_demo()).codes, ElementsAre("same-camera"));
  const Eyes moments{with_noise(frame, 2), with_noise(demo_pair(2)[0], 2)};
  EXPECT_THAT(check_pair(moments, as_demo()).codes, ElementsAre("same-camera"));
}

TEST_F(CheckGeometry, ABlankWallOrABarePatternGivesNoNumber) {
  const cv::Mat wall(480, 640, CV_8U, 128);
  cv::Mat1b vignetted(wall.size());
  cv::Mat1b board(wall.size());
  for (int y = 0; y < wall.rows; ++y) {
    for (int x = 0; x < wall.cols; ++x) {
      vignetted(y, x) =
          cv::saturate_cast<std::uint8_t>(200 - std::pow(std::hypot(x - 320, y - 240) / 40, 2));
      board(y, x) = (x / 32 + y / 32) % 2 == 0 ? 30 : 220;
    }
  }
  const auto compressed = [](const cv::Mat& picture) {
    std::vector<std::uint8_t> bytes;
    cv::imencode(".jpg", with_noise(picture, 2), bytes, {cv::IMWRITE_JPEG_QUALITY, 40});
    return cv::imdecode(bytes, cv::IMREAD_GRAYSCALE);
  };
  for (const Eyes& pair : {Eyes{wall, wall},
                           {with_noise(wall, 3), with_noise(wall, 3)},
                           {with_noise(wall / 10, 4), with_noise(wall / 10, 4)},
                           {compressed(vignetted), compressed(vignetted)},
                           {with_noise(board, 2), with_noise(moved(board, {-12, 0}), 2)}}) {
    const Checked checked = check_pair(pair);
    EXPECT_EQ(checked.error_px, std::nullopt);
    EXPECT_THAT(checked.codes, IsEmpty()) << checked.text;
  }
  const cv::Mat large(600, 960, CV_8U, 128);
  const Outcome outcome = run_stereoscope(
      Words{"check"} + save({{with_noise(large, 2), with_noise(large, 2)}}) + as_demo());
  EXPECT_EQ(outcome.status, 4);
  EXPECT_THAT(outcome.out, HasSubstr("vertical error: cannot tell"));
}

TEST_F(CheckGeometry, FollowsFlipsRotationsAndUnequalSizes) {
  const Eyes raw = demo_pair();
  const Words calibrated{"--calib", as_demo().back()};
  cv::Mat mirrored;
  cv::flip(demosaiced(raw[1]), mirrored, 1);
  const Checked upright =
      check_pair({turned(demosaiced(raw[0]), cv::ROTATE_90_COUNTERCLOCKWISE), mirrored},
                 calibrated + Words{"--rotate", "90,0", "--flip", "none,horizontal"});
  EXPECT_THAT(upright.codes, IsEmpty()) << upright.text;
  EXPECT_LT(upright.error_px.value(), 0.15);

  const auto [left, right] = rectified({"demo"});
  cv::Mat half;
  cv::resize(right, half, {}, 0.5, 0.5, cv::INTER_AREA);
  for (const cv::Mat& other : {half, right(cv::Rect(0, 0, 950, 597))}) {
    const Checked checked = check_pair({left, other});
    EXPECT_THAT(checked.codes, IsEmpty()) << checked.text;
    EXPECT_LT(checked.error_px.value(), 0.25);
  }
}

TEST_F(CheckGeometry, AVerticalRigIsJudgedByItsColumns) {
  const auto [left, right] = rectified({"demo"});
  const Checked checked = check_pair({turned(left, cv::ROTATE_90_CLOCKWISE),
                                      moved(turned(right, cv::ROTATE_90_CLOCKWISE), {1, 0})});
  EXPECT_THAT(checked.codes, ElementsAre("vertical-misalignment"));
  EXPECT_THAT(checked.text, HasSubstr("columns"));
  EXPECT_NEAR(checked.offset_px, 1, 0.1);
}

TEST_F(CheckGeometry, ACalibrationOfAnotherSizeIsAFindingWithItsOption) {
  Eyes small = demo_pair();
  for (cv::Mat& eye : small) cv::resize(demosaiced(eye), eye, {}, 0.5, 0.5, cv::INTER_AREA);
  const Words sources = save({small});
  const Words calibrated = sources + Words{"--calib", as_demo().back()};
  const Checked misfit = check(calibrated);
  EXPECT_THAT(misfit.codes, ElementsAre("calibration-size"));
  EXPECT_THAT(misfit.text, AllOf(HasSubstr("960x600"), HasSubstr("--binning 2")));
  EXPECT_EQ(misfit.error_px, std::nullopt);
  EXPECT_THAT(check(calibrated + Words{"--binning", "2"}).codes, IsEmpty());
  const std::string sizeless =
      replaced(demo_calibration(), "image_width: 960\nimage_height: 600\n", "");
  EXPECT_THAT(check(sources + Words{"--calib", write("sizeless.yml", sizeless)}).codes,
              ElementsAre("calibration-size"));
  EXPECT_EQ(run_stereoscope(Words{"check"} + sources + Words{"--calib", path("none.yml")}).status,
            1);
}

}  // namespace
}  // namespace stereoscope::test
