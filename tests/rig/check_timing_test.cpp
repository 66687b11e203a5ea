// `check` on runs of pairs that are late, skewed or incomplete.
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>
#include <thread>

#include "base/optional_parts.hpp"
#include "os/interrupt.hpp"
#include "support/checking.hpp"

namespace stereoscope::test {
namespace {

using testing::Contains;
using testing::IsEmpty;

class CheckTiming : public Checking {
 protected:
  static cv::Mat texture(cv::Size size, int seed) {
    cv::Mat coarse(size / 5, CV_8U);
    cv::RNG(seed).fill(coarse, cv::RNG::UNIFORM, 40, 215);
    cv::Mat fine;
    cv::resize(coarse, fine, size, 0, 0, cv::INTER_CUBIC);
    return fine;
  }

  /// A box before a wall, which has the smaller disparity.
  static Eyes scene(cv::Point box, cv::Point pan = {}) {
    Eyes eyes;
    for (const int eye : {0, 1}) {
      cv::Mat world = texture({400, 320}, 1);
      texture({60, 60}, 2).copyTo(world(cv::Rect(box - cv::Point(8 * eye, 0), cv::Size(60, 60))));
      eyes.at(eye) =
          with_noise(world(cv::Rect(pan + cv::Point(20 + 4 * eye, 20), cv::Size(320, 240))), 1.5);
    }
    return eyes;
  }

  static std::vector<Eyes> film(const std::function<Eyes(int)>& at, int right_delay = 0) {
    std::vector<Eyes> pairs;
    for (int frame = 3; frame < 16; ++frame)
      pairs.push_back({at(frame)[0], at(frame - right_delay)[1]});
    return pairs;
  }

  /// Names each frame by its time in nanoseconds.
  Words save_timed(const std::vector<int>& frames, int skew_ms) {
    const std::string take = path(fmt::format("{}-{}-", frames.size(), skew_ms));
    for (const int frame : frames) {
      const Eyes eyes = scene({100, 100});
      for (const int eye : {0, 1}) {
        std::filesystem::create_directory(take + std::to_string(eye));
        cv::imwrite(
            fmt::format("{}{}/1403715273{:03}142976.png", take, eye, 50 * frame + eye * skew_ms),
            eyes.at(eye));
      }
    }
    return {take + '0', take + '1'};
  }
};

TEST_F(CheckTiming, FindsTheDemosLateEye) {
  const Checked right = check(save(film(demo_pair, 1)) + as_demo());
  EXPECT_THAT(right.codes, ElementsAre("frame-lag"));
  EXPECT_THAT(right.text, HasSubstr("right eye is 1 frame late"));
}

TEST_F(CheckTiming, FindsLagInAShakingRig) {
  const auto shaking = [](int t) {
    return scene({150, 120}, {cvRound(9 * std::sin(0.7 * t)), cvRound(5 * std::sin(0.45 * t))});
  };
  EXPECT_THAT(check(save(film(shaking))).codes, IsEmpty());
  EXPECT_THAT(check(save(film(shaking, -2))).text, HasSubstr("left eye is 2 frames late"));
}

TEST_F(CheckTiming, ParallaxOfAThingThatGlidesSidewaysIsNotLag) {
  // The right eye sees it pass each part of the wall two frames after the left does.
  EXPECT_THAT(check(save(film([](int t) { return scene({80 + 4 * t, 120}); }))).codes, IsEmpty());
}

TEST_F(CheckTiming, FindsFramesMissingFromOneEyeOrBoth) {
  const Words sources = save(film([](int /*t*/) { return scene({100, 100}); }));
  EXPECT_THAT(check(sources).codes, IsEmpty());
  std::filesystem::remove(sources[1] + "/7.png");
  const Checked one = check(sources);
  EXPECT_THAT(one.codes, ElementsAre("dropped-frames"));
  EXPECT_THAT(one.text, HasSubstr("1 unpaired"));
  std::filesystem::remove(sources[0] + "/7.png");
  EXPECT_THAT(check(sources).text, HasSubstr("1 missing from the numbering"));
}

TEST_F(CheckTiming, FindsSkewAndGapsInTimestamps) {
  EXPECT_THAT(check(save_timed({0, 1, 2, 3}, 1)).codes, IsEmpty());
  const Checked skewed = check(save_timed({0, 1, 2, 3}, 12));
  EXPECT_THAT(skewed.codes, ElementsAre("skew"));
  EXPECT_THAT(skewed.text, AllOf(HasSubstr("12.0 ms"), HasSubstr("The right frame is")));
  EXPECT_THAT(check(save_timed({0, 1, 2, 3, 6, 7, 8}, 0)).text,
              HasSubstr("2 missing from the timestamps"));
}

TEST(CheckStatus, OutlastsACameraThatIsSlowToLetGo) {
  testing::GTEST_FLAG(death_test_style) = "threadsafe";
  const auto finish_slowly = [] {
    stop_on_interrupt();
    set_timeout_exit_status(3);
    start_exit_timeout();
    std::this_thread::sleep_for(std::chrono::seconds(30));
  };
  EXPECT_EXIT(finish_slowly(), testing::ExitedWithCode(3), "");
}

TEST_F(CheckTiming, EndsByItselfOnCameras) {
  SKIP_FOR(why_missing(OptionalPart::aravis));
  // Aravis's simulators run inside the program, and both draw one picture.
  // Its slanting stripes are no shear.
  const Words codes = check({"aravis:Fake_1", "aravis:Fake_2"}).codes;
  EXPECT_THAT(codes, Not(Contains(testing::StartsWith("wrong"))));
}

}  // namespace
}  // namespace stereoscope::test
