// A correction must not hide a calibration that is for other cameras.
#include <opencv2/core/affine.hpp>

#include "rig/geometry/rectified_rig.hpp"
#include "rig/health/live_health.hpp"
#include "support/grey_rig.hpp"

namespace stereoscope::test {
namespace {

using health::RigMonitor;
using testing::Contains;
using testing::IsEmpty;

using HealthDoubt = Checking;

std::string calibration_of(const std::string& scene) {
  return read_file(real_rig(scene).options.back());
}

/// What a correction warns of.
std::string doubt_of(const Rig& rig) {
  RigMonitor monitor(rig.setup);
  monitor.measure(rig.kept, 0);
  std::cout << monitor.correct().summary << '\n';
  return monitor.doubt();
}

/// With the right camera turned since it was calibrated.
std::string doubt_after_knock(const std::string& scene, const cv::Vec3d& degrees) {
  Rig rig(grey_pair(real_rig(scene)), calibration_of(scene));
  Calibration& calibration = *rig.setup.calibration;
  calibration.rig = std::make_shared<RectifiedRig>(calibration.rig->turned(
      {cv::Matx33d::eye(), cv::Affine3d(degrees * (CV_PI / 180)).rotation()}));
  calibration.tables[1] = calibration.rig->table(1);
  return doubt_of(rig);
}

/// A wall, as parallel cameras with a focal length of 300 see it.
Eyes wall_pair() {
  cv::Mat wall(48, 64, CV_8U);
  cv::RNG(1).fill(wall, cv::RNG::UNIFORM, 0, 255);
  cv::resize(wall, wall, {320, 240}, 0, 0, cv::INTER_CUBIC);
  return {wall, moved(wall, {-20, 0})};
}

std::string wall_calibration(double pitch_deg, double right_focal = 300) {
  return fmt::format(
      "M1: [300, 0, 160, 0, 300, 120, 0, 0, 1]\nM2: [{0}, 0, 160, 0, {0}, 120, 0, 0, 1]\n"
      "D1: [0, 0, 0, 0, 0]\nD2: [0, 0, 0, 0, 0]\nR: [{1}, 0, 0]\nT: [-0.1, 0, 0]\n",
      right_focal, pitch_deg * CV_PI / 180);
}

TEST_F(HealthDoubt, WarnsOfALargeTurnAPatternOrSwappedEyesAndNotOfAKnock) {
  const Eyes eyes = wall_pair();
  EXPECT_EQ(doubt_of({eyes, wall_calibration(1)}), "");
  EXPECT_THAT(doubt_of({eyes, wall_calibration(2)}), HasSubstr("2.0 degrees is more than a knock"));
  EXPECT_THAT(doubt_of({eyes, wall_calibration(0.5, 303)}), HasSubstr("parts of the picture stay"));
  EXPECT_THAT(doubt_of({{eyes[1], eyes[0]}, wall_calibration(0.5)}), HasSubstr("other order"));
}

TEST_F(HealthDoubt, TellsARealKnockFromAnotherRigsCalibration) {
  SKIP_WITHOUT_DATA();
  EXPECT_EQ(doubt_after_knock("office", {0.9, 0, 0.3}), "");
  // Without its yaw, this correction would leave a pattern.
  EXPECT_EQ(doubt_after_knock("garden01", {-0.5, 0.5, -0.5}), "");
  EXPECT_THAT(doubt_of({grey_pair(real_rig("wall01")), calibration_of("office")}),
              HasSubstr("more than a knock"));
  EXPECT_THAT(doubt_of({grey_pair(real_rig("office")), calibration_of("wall01")}),
              HasSubstr("more than a knock"));
}

TEST_F(HealthDoubt, TheWarningComesAgainWithTheSavedFileAndGoesWithAnUndo) {
  const Rig rig(wall_pair(), wall_calibration(2));
  health::LiveHealth live(
      rig.setup, [] {}, path());
  const auto answer = [&] {
    health::Update::Notice notice;
    EXPECT_TRUE(eventually([&] {
      if (const auto news = live.poll(); news && !news->notices.empty()) notice = news->notices[0];
      return !notice.text.empty();
    }));
    return std::pair(notice.text, notice.failed);
  };
  live.offer(rig.pair);
  live.correct();
  EXPECT_THAT(answer(),
              testing::Pair(AllOf(HasSubstr("corrected"), HasSubstr("another rig")), true));
  EXPECT_TRUE(live.doubted());
  live.save();
  EXPECT_THAT(answer(), testing::Pair(AllOf(HasSubstr("saved"), HasSubstr("another rig")), true));
  live.undo();
  EXPECT_THAT(answer(), testing::Pair("undid the correction", false));
  EXPECT_FALSE(live.doubted());
}

TEST_F(HealthDoubt, CheckAdvisesACorrectionOnlyForAKnock) {
  const Words sources = save({wall_pair()});
  const auto check_with = [&](const std::string& calibration) {
    return check(sources + Words{"--calib", write("rig.yml", calibration)});
  };
  EXPECT_THAT(check_with(wall_calibration(0.5)).text, HasSubstr("Shift+A corrects"));
  EXPECT_THAT(check_with(wall_calibration(2)).text,
              AllOf(HasSubstr("another rig"), Not(HasSubstr("Shift+A corrects"))));
  const Checked patterned = check_with(wall_calibration(0, 302.2));
  EXPECT_THAT(patterned.codes, IsEmpty());
  EXPECT_THAT(patterned.notes, Contains(HasSubstr("parts of the picture stay")));
}

TEST_F(HealthDoubt, OneFrameAsBothEyesGivesTheWindowNoFigure) {
  const Rig rig({wall_pair()[0], wall_pair()[0]}, "");
  const health::Measurement measured = RigMonitor(rig.setup).measure(rig.kept, 0);
  EXPECT_FALSE(measured.alignment);
  EXPECT_THAT(measured.why_no_alignment, HasSubstr("copies"));
}

}  // namespace
}  // namespace stereoscope::test
