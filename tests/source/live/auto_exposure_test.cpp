#include "source/live/auto_exposure.hpp"

#include <cmath>
#include <deque>

#include "apps/viewer/camera_keys.hpp"
#include "source/live/live_source.hpp"
#include "support/scripted_camera.hpp"
#include "support/testing.hpp"

namespace stereoscope::test {
namespace {

constexpr RawFormat lit_format{{64, 48}};

/// A ramp, with a lamp at its bright end.
struct LitScene {
  double light = 1e-4;  ///< The share of white at the ramp's end, after a microsecond.
  double lamp_share = 0;
  double power = 1;  ///< Of the sensor's response.

  void paint(double exposure_us, std::uint8_t* frame) const {
    const auto count = static_cast<int>(lit_format.frame_bytes());
    for (int i = 0; i < count; ++i) {
      const double place = (i + 0.5) / count;
      const double level = (place > 1 - lamp_share ? 1000 : place) * light * exposure_us;
      frame[i] =
          static_cast<std::uint8_t>(std::lround(255 * std::pow(std::min(level, 1.0), power)));
    }
  }

  [[nodiscard]] std::vector<std::uint8_t> picture(double exposure_us) const {
    std::vector<std::uint8_t> frame(lit_format.frame_bytes());
    paint(exposure_us, frame.data());
    return frame;
  }

  [[nodiscard]] double mean(double exposure_us) const {
    double sum = 0;
    for (const std::uint8_t sample : picture(exposure_us)) sum += sample;
    return sum / 255 / static_cast<double>(lit_format.frame_bytes());
  }
};

/// A camera with no clock, whose frames show an exposure some frames after it is set.
struct ExposureTrial {
  double start_us = 1000;
  std::size_t delay = 3;
  double rounding_us = 1;
  double flicker = 0;

  /// The exposure of each of 240 frames.
  [[nodiscard]] std::vector<double> run(const LitScene& scene) const {
    AutoExposure control;
    std::vector<double> exposures(delay + 1, start_us);
    for (std::size_t frame = 0; frame < 240; ++frame) {
      double now_us = exposures.back();
      if (control.is_due(true)) {
        const auto picture = scene.picture(exposures[frame] * (1 + flicker * std::sin(frame)));
        const Brightness seen = measure_brightness({picture.data(), lit_format});
        if (const auto next = control.next_us(seen, now_us, {rounding_us, 30000}))
          now_us = std::round(*next / rounding_us) * rounding_us;
      }
      exposures.push_back(now_us);
    }
    return exposures;
  }
};

/// The first frame from which the exposure stays as it is.
std::ptrdiff_t frames_to_rest(const std::vector<double>& exposures) {
  return exposures.rend() -
         std::adjacent_find(exposures.rbegin(), exposures.rend(), std::not_equal_to());
}

TEST(AutoExposure, ComesToRestFromAnyStartWithNoOvershoot) {
  for (const std::size_t delay : {0, 2, 5}) {
    for (const double start_us : {10.0, 3000.0, 30000.0}) {
      for (const double light : {1e-4, 3e-3}) {
        SCOPED_TRACE(fmt::format("delay {}, from {} us, light {}", delay, start_us, light));
        const LitScene scene{light};
        const std::vector<double> exposures = ExposureTrial{start_us, delay}.run(scene);
        EXPECT_NEAR(scene.mean(exposures.back()), 0.35, 0.02);
        EXPECT_LE(frames_to_rest(exposures), 66);
        EXPECT_TRUE(std::ranges::is_sorted(exposures) ||
                    std::ranges::is_sorted(exposures, std::greater()));
      }
    }
  }
}

TEST(AutoExposure, ComesToRestOnAwkwardCameras) {
  const auto expect_rest = [](const char* what, const ExposureTrial& trial, const LitScene& scene) {
    const std::vector<double> exposures = trial.run(scene);
    EXPECT_LE(frames_to_rest(exposures), 160) << what;
    EXPECT_NEAR(scene.mean(exposures.back()), 0.33, 0.08) << what;
  };
  expect_rest("a long delay", {.start_us = 100, .delay = 10}, {});
  expect_rest("gamma", {.start_us = 30000}, {.power = 1 / 2.2});
  expect_rest("a steep response", {}, {.power = 2});
  expect_rest("coarse steps", {.rounding_us = 100}, {.light = 2.6e-3});
  expect_rest("flicker", {.flicker = 0.04}, {});
}

TEST(AutoExposure, KeepsHighlightsButDoesNotGoBlackForALamp) {
  // Mostly dark: for the usual mean, its bright end would clip.
  const LitScene contrasty{.power = 4};
  EXPECT_LT(contrasty.picture(ExposureTrial{}.run(contrasty).back()).back(), 255);
  for (const double share : {0.01, 0.02, 0.05}) {
    const LitScene scene{.lamp_share = share};
    const std::vector<double> exposures = ExposureTrial{}.run(scene);
    EXPECT_LE(frames_to_rest(exposures), 160) << share;
    EXPECT_GT(scene.mean(exposures.back()), 0.09) << share;
  }
  const LitScene window{.light = 1e-6, .lamp_share = 0.3};
  EXPECT_LT(window.picture(ExposureTrial{30000}.run(window).back()).back(), 255);
}

TEST(AutoExposure, SamplesEveryColourOfAnySize) {
  for (const Size size : {Size{2, 2}, Size{64, 48}, Size{640, 96}}) {
    const RawFormat mosaic{size, Pattern::rggb, 12};
    std::vector<std::uint8_t> bytes(mosaic.frame_bytes());
    for (int y = 1; y < size.height; y += 2) {
      for (int x = 1; x < size.width; x += 2) bytes[2 * (y * size.width + x) + 1] = 8;
    }
    const Brightness blue = measure_brightness({bytes.data(), mosaic});
    EXPECT_NEAR(blue.mean, 0.125, 1e-3);
    EXPECT_NEAR(blue.highlights, 0.5, 1e-3);
  }
  const RawFormat rgb{{64, 48}, Pattern::rgb};
  std::vector<std::uint8_t> bytes(rgb.frame_bytes());
  for (std::size_t i = 2; i < bytes.size(); i += 3) bytes[i] = 255;
  EXPECT_NEAR(measure_brightness({bytes.data(), rgb}).mean, 1.0 / 3, 1e-3);
}

/// Two scripted cameras whose pictures follow their exposure, two and four frames late.
class ExposedRig : public testing::Test {
 protected:
  void open(const CameraSettings& settings) {
    for (CameraScript* script : {&left_, &right_}) {
      script->paint = [this, script, late = std::deque<double>(script == &left_ ? 2 : 4, 1000)](
                          std::size_t /*trigger*/, std::uint8_t* frame) mutable {
        late.push_back(script->exposure_us);
        LitScene{light_}.paint(late.front(), frame);
        late.pop_front();
      };
    }
    source_ = std::make_unique<LiveSource>(
        std::vector{ScriptedCamera::opener(left_), ScriptedCamera::opener(right_)},
        LiveOptions{settings});
    pool_ = std::make_unique<FramePool>(source_->info().buffer_bytes, source_->info().buffers);
    running_.emplace(*source_, *pool_, [] {});
  }

  CameraControl& cameras() { return *source_->cameras(); }

  bool both_reach(double exposure_us, double share = 0) {
    return eventually([&] {
      const double left = left_.exposure_us;
      return left == right_.exposure_us && std::abs(left / exposure_us - 1) <= share;
    });
  }

  void let_pairs_pass(std::uint64_t count) {
    const std::uint64_t end = source_->counters().delivered + count;
    EXPECT_TRUE(eventually([&] { return source_->counters().delivered >= end; }));
  }

  /// Gives the notice.
  std::string press(Action action) {
    CameraKeys().apply(action, &cameras());
    EXPECT_TRUE(eventually([&] { return source_->up_to_date(); }));
    return camera_notice(action, cameras());
  }

  std::atomic<double> light_ = 1e-4;
  CameraScript left_{'L'};
  CameraScript right_{'R'};

 private:
  std::unique_ptr<LiveSource> source_;
  std::unique_ptr<FramePool> pool_;
  std::optional<RunningSource> running_;
};

TEST_F(ExposedRig, BothEyesFollowTheLightWithinThePeriodAndBothRanges) {
  left_.exposure_range_us = {20, 1e6};
  right_.exposure_range_us = {2500, 1e6};
  open({.auto_exposure = true});
  EXPECT_TRUE(both_reach(7000, 0.05));
  light_ = 1e-6;
  EXPECT_TRUE(both_reach(18000));
  light_ = 1e-2;
  EXPECT_TRUE(both_reach(2500));
  EXPECT_EQ(cameras().settings(), (CameraSettings{.auto_exposure = true}));
  // Another frame rate brings another limit.
  light_ = 1e-6;
  cameras().change({.fps = 200, .auto_exposure = true});
  EXPECT_TRUE(both_reach(4500));
}

TEST_F(ExposedRig, AReopenedCameraGetsTheAutomaticExposureAgain) {
  light_ = 1e-6;
  left_.exposure_range_us = {20, 3000};
  open({.auto_exposure = true});
  ASSERT_TRUE(both_reach(3000));
  right_.fault = CameraScript::Fault::unplugged;
  const int calls = right_.calls;
  ASSERT_TRUE(eventually([&] { return right_.calls > calls + 2; }));
  right_.fault = CameraScript::Fault::none;
  ASSERT_TRUE(eventually([&] { return right_.openings == 2; }));
  let_pairs_pass(2);
  EXPECT_EQ(right_.exposure_us, 3000);
}

TEST_F(ExposedRig, KeysKeepEachEyesValueAndTheNoticeHasWhatWasReadBack) {
  right_.exposure_range_us = {20, 5000};
  open({.exposure_us = 2000, .gain = 1, .right_exposure_us = 4000, .right_gain = 3});
  EXPECT_EQ(press(Action::exposure_up), "Exposure 2521 µs (left), 5000 µs (right)");
  EXPECT_EQ(press(Action::gain_up), "Gain 2 (left), 4 (right)");
  EXPECT_EQ(press(Action::rate_up), "Frame rate 50 fps");
  EXPECT_THAT(press(Action::auto_exposure), HasSubstr("Automatic exposure"));
  ASSERT_TRUE(both_reach(5000));
  let_pairs_pass(2);
  EXPECT_EQ(press(Action::auto_exposure), "Exposure 5000 µs");
  light_ = 1;
  let_pairs_pass(15);
  EXPECT_EQ(left_.exposure_us, 5000);
}

TEST_F(ExposedRig, ACameraWithNoControlIsNamedAndTheOtherIsLeftAlone) {
  right_.exposure_range_us.reset();
  EXPECT_THAT(log_of([&] { open({.auto_exposure = true}); }),
              HasSubstr("camera R has no common control for --exposure auto"));
  let_pairs_pass(15);
  EXPECT_EQ(left_.exposure_us, 1000);
  cameras().change({});
  EXPECT_THAT(error_of([&] { press(Action::auto_exposure); }),
              HasSubstr("camera R has no exposure control"));
}

TEST_F(ExposedRig, OneCameraCannotTakeTwoValues) {
  EXPECT_THAT(error_of([&] {
                LiveSource({ScriptedCamera::opener(left_)}, {{.gain = 1, .right_gain = 2}});
              }),
              HasSubstr("--gain LEFT,RIGHT needs two cameras"));
}

}  // namespace
}  // namespace stereoscope::test
