// `check` on pairs whose vertical error cannot be measured. `check()` also tests the exit status.
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include "support/checking.hpp"

namespace stereoscope::test {
namespace {

using testing::Contains;
using testing::IsEmpty;

class CheckInconclusive : public Checking {
 protected:
  static cv::Mat flat(int level) { return {240, 320, CV_8U, cv::Scalar(level)}; }

  /// Random levels at `coarse`, enlarged.
  static cv::Mat texture(int seed, cv::Size coarse = {64, 48}) {
    cv::Mat levels(coarse, CV_8U);
    cv::RNG(seed).fill(levels, cv::RNG::UNIFORM, 40, 215);
    cv::resize(levels, levels, flat(0).size(), 0, 0, cv::INTER_CUBIC);
    return levels;
  }

  /// As two cameras see it, with the right one `down` pixels out.
  static Eyes seen(const cv::Mat& scene, double sigma = 2, double down = 0) {
    return {with_noise(scene, sigma), with_noise(moved(scene, {-6, down}), sigma)};
  }

  void expect_inconclusive(const Eyes& pair, const std::string& reason) {
    const Checked checked = check_pair(pair);
    EXPECT_THAT(checked.codes, IsEmpty()) << reason << ": " << checked.text;
    EXPECT_THAT(checked.unmeasured, HasSubstr(reason));
  }
};

TEST_F(CheckInconclusive, NamesWhatThePicturesLack) {
  expect_inconclusive({flat(128), flat(128)}, "both eyes show a blank");
  expect_inconclusive(seen(flat(128)), "both eyes show a blank");
  expect_inconclusive(seen(flat(6)), "both eyes show a dark");
  expect_inconclusive(seen(flat(246), 1), "both eyes show a saturated");
  expect_inconclusive(seen(flat(128), 30), "both eyes show only noise");
  expect_inconclusive({texture(1), with_noise(flat(128), 2)}, "the right eye shows a blank");
}

TEST_F(CheckInconclusive, StripesHideAShiftAlongThem) {
  const cv::Mat upright = texture(1, {64, 1});
  for (const double sigma : {0, 3}) expect_inconclusive(seen(upright, sigma, 3), "one direction");
  expect_inconclusive(seen(texture(1, {1, 48})), "one direction");
  // These stand nearly upright at another stride, which is no proof of that stride.
  for (const double degrees : {30, 45}) {
    cv::Mat wide;
    cv::resize(texture(1, {128, 1}), wide, {640, 640});
    expect_inconclusive(seen(moved(wide, {}, degrees)({160, 200, 320, 240})), "one direction");
  }
}

TEST_F(CheckInconclusive, UnrelatedOrUpturnedPicturesMatchTooLittle) {
  expect_inconclusive({texture(1), texture(2)}, "too few points");
  expect_inconclusive({texture(1), moved(texture(1), {}, 180)}, "too few points");
}

TEST_F(CheckInconclusive, TheTextSaysSoAndWhy) {
  const Outcome outcome = run_stereoscope(Words{"check"} + save({seen(flat(6))}));
  EXPECT_EQ(outcome.status, 4);
  EXPECT_THAT(outcome.out, AllOf(HasSubstr("\ninconclusive\n"), HasSubstr("dark"),
                                 HasSubstr("Fix: Uncover"), Not(HasSubstr("no findings"))));
}

TEST_F(CheckInconclusive, AFindingKeepsStatus3AndAMonoCameraKeeps0) {
  const Words white = save({{flat(255), flat(255)}});
  EXPECT_EQ(run_stereoscope(Words{"check"} + white).status, 3);
  const Outcome mono = run_stereoscope({"check", save({seen(flat(128))})[0]});
  EXPECT_EQ(mono.status, 0);
  EXPECT_THAT(mono.out, Not(HasSubstr("inconclusive")));
}

TEST_F(CheckInconclusive, ARunThatWasMeasuredInPartPassesWithANote) {
  const Checked checked = check(save({seen(flat(6)), seen(texture(1)), seen(flat(6))}));
  EXPECT_LT(checked.error_px.value(), 0.1);
  EXPECT_THAT(checked.notes, Contains(AllOf(HasSubstr("2 of the 3 pairs"), HasSubstr("dark"))));
}

TEST_F(CheckInconclusive, NotesWhatItsOneFigureLeavesOut) {
  const cv::Mat wall = texture(1);
  EXPECT_THAT(check(save({seen(wall), seen(wall), seen(wall)})).notes,
              ElementsAre(HasSubstr("Frame lag")));
  EXPECT_THAT(check(save({seen(wall), seen(wall), seen(wall, 2, 3)})).notes,
              Contains(has_pattern("One pair has a vertical error of (2.9|3.0)")));
  const cv::Mat strip = flat(128);
  wall.colRange(130, 190).copyTo(strip.colRange(130, 190));
  EXPECT_THAT(check_pair(seen(strip)).notes, Contains(HasSubstr("The rest was not measured")));
}

}  // namespace
}  // namespace stereoscope::test
