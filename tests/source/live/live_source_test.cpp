#include "source/live/live_source.hpp"

#include "support/scripted_camera.hpp"
#include "support/testing.hpp"

namespace stereoscope::test {
namespace {

using namespace std::chrono_literals;
using Fault = CameraScript::Fault;

class Live : public testing::Test {
 protected:
  void SetUp() override { restart(); }

  void restart() {
    running_.reset();
    pool_.emplace(source_.info().buffer_bytes, source_.info().buffers);
    running_.emplace(source_, *pool_, [] {});
  }

  /// Checks that both frames are whole, from one trigger, and on their own sides.
  FramePair next_pair() {
    source_.take();
    EXPECT_TRUE(eventually([&] { return source_.has_pair(); }));
    FramePair pair = source_.take().value();
    for (std::size_t eye = 0; eye < max_eyes; ++eye) {
      const RawView frame = pair.eyes.at(eye).view();
      const std::size_t last = frame.format.frame_bytes() - 1;
      EXPECT_EQ(std::count(frame.data, frame.data + last, *pair.eyes[0].view().data), last);
      EXPECT_EQ(frame.data[last], "LR"[eye]);
    }
    return pair;
  }

  bool is_warned(std::size_t eye, const std::string& words) {
    return eventually([&] {
      return source_.warnings(Clock::now()).at(eye).detail.find(words) != std::string::npos;
    });
  }

  CameraScript left_{'L'};
  CameraScript right_{'R'};
  LiveSource source_{{ScriptedCamera::opener(left_), ScriptedCamera::opener(right_)},
                     {{.exposure_us = 2500}}};
  CameraControl& cameras_ = *source_.cameras();

 private:
  std::optional<FramePool> pool_;
  std::optional<RunningSource> running_;
};

TEST_F(Live, AfterAStallTheNewestPairComesNext) {
  const std::size_t before = next_pair().index;
  ASSERT_TRUE(eventually([&] { return source_.counters().delivered > before + 50; }));
  EXPECT_GE(source_.take().value().index, before + 50);
  EXPECT_GE(source_.counters().drops.at("superseded"), 49);
}

TEST_F(Live, APictureIsStaleAfterThreePeriods) {
  next_pair();
  right_.fault = Fault::silent;
  ASSERT_TRUE(is_warned(1, "no frame"));
  const TimePoint arrival = source_.next_due().value() - ScriptedCamera::period;
  EXPECT_EQ(source_.warnings(arrival + 59ms)[1].title, "");
  EXPECT_EQ(source_.warnings(arrival + 61ms)[1].title, "STALE 0 s");
  EXPECT_TRUE(source_.warnings(Clock::now())[1].at_fault);
  EXPECT_TRUE(is_warned(0, "waiting for the right camera"));
}

TEST_F(Live, ASilentCameraIsReopenedWithItsSettingsAndTheOtherIsLeftAlone) {
  CameraSettings settings = cameras_.settings();
  settings.exposure_us = 4000;
  cameras_.change(settings);
  ASSERT_TRUE(eventually([&] { return left_.exposure_us == 4000 && right_.exposure_us == 4000; }));
  right_.fault = Fault::silent;
  ASSERT_TRUE(is_warned(1, "sends no frames"));
  right_.fault = Fault::unplugged;
  ASSERT_TRUE(is_warned(1, "unplugged"));
  const int calls = right_.calls;
  std::this_thread::sleep_for(1s);
  EXPECT_LT(right_.calls - calls, 10) << "it spins";

  right_.fault = Fault::none;
  next_pair();
  EXPECT_EQ(right_.exposure_us, 4000);
  EXPECT_GE(source_.counters().reopenings, 1);
  EXPECT_EQ(left_.openings, 1);
}

TEST_F(Live, LeftStaysLeftWhenTheCamerasComeBackInTheOtherOrder) {
  next_pair();
  left_.fault = right_.fault = Fault::unplugged;
  ASSERT_TRUE(is_warned(0, "unplugged") && is_warned(1, "unplugged"));
  left_.serial = right_.serial.exchange(left_.serial);
  left_.fault = right_.fault = Fault::none;
  source_.take();
  EXPECT_TRUE(is_warned(0, "camera R answers in place of camera L"));
  EXPECT_FALSE(source_.has_pair());
  left_.serial = right_.serial.exchange(left_.serial);
  next_pair();
}

TEST_F(Live, DamagedFramesAreCountedAndTheirCauseIsNamed) {
  next_pair();
  left_.fault = Fault::too_short;
  ASSERT_TRUE(eventually([&] { return source_.counters().drops.at("short") >= 2; }));
  left_.fault = Fault::damaged;
  source_.take();
  EXPECT_TRUE(is_warned(0, "many damaged frames: mend the cable"));
  EXPECT_FALSE(source_.has_pair());
  left_.fault = Fault::none;
  next_pair();
  EXPECT_EQ(source_.counters().drops.at("missed"), 0);
  EXPECT_EQ(left_.openings, 1);
}

TEST_F(Live, ARefusedChangeIsUndoneOnBothEyes) {
  cameras_.change(
      {.exposure_us = 9000, .region = Region{0, 0, {16, 16}}, .trigger = Trigger::line});
  EXPECT_TRUE(eventually([&] { return cameras_.settings().trigger == Trigger::free; }));
  EXPECT_EQ(next_pair().eyes[0].format.size, (Size{64, 48}));
  EXPECT_EQ(left_.exposure_us, 2500);
}

TEST_F(Live, ANewRegionReshapesTheSource) {
  for (const Size size : {Size{128, 96}, Size{32, 16}}) {
    cameras_.change({.region = Region{16, 0, size}});
    ASSERT_TRUE(eventually([&] { return source_.reshaped(); }));
    restart();
    EXPECT_FALSE(source_.reshaped());
    EXPECT_EQ(next_pair().eyes[1].format.size, size);
  }
}

TEST_F(Live, APauseIsMarkedAndAStepTakesOnePair) {
  source_.set_paused(true);
  source_.take();
  EXPECT_EQ(source_.warnings(Clock::now())[0].title, "PAUSED");
  const std::uint64_t delivered = source_.counters().delivered;
  source_.step(1);
  ASSERT_TRUE(eventually([&] { return source_.has_pair(); }));
  std::this_thread::sleep_for(5 * ScriptedCamera::period);
  EXPECT_EQ(source_.counters().delivered, delivered + 1);
}

TEST(OneCamera, CannotBeBothEyesButCanBeSplit) {
  CameraScript script{'S'};
  EXPECT_THAT(error_of([&] {
                LiveSource({ScriptedCamera::opener(script), ScriptedCamera::opener(script)}, {});
              }),
              HasSubstr("both sources are camera S"));
  LiveSource source({ScriptedCamera::opener(script)}, {.split = Split::side_by_side});
  FramePool pool(source.info().buffer_bytes, source.info().buffers);
  const RunningSource running(source, pool, [] {});
  ASSERT_TRUE(eventually([&] { return source.has_pair(); }));
  const FramePair pair = source.take().value();
  EXPECT_EQ(pair.eyes[0].format.size, (Size{32, 48}));
  EXPECT_EQ(pair.eyes[1].view().row(47)[31], 'S');
}

TEST(OneCamera, GivesEyesThatLieInAlternateColumns) {
  CameraScript script{'S'};
  script.paint = [](std::size_t /*trigger*/, std::uint8_t* frame) {
    for (int i = 0; i < 64 * 48; ++i)
      frame[i] = static_cast<std::uint8_t>(i % 2 * 100 + i % 64 / 2);
  };
  // By the option, and by the format's name alone.
  for (const LiveOptions& options :
       {LiveOptions{.split = Split::columns}, LiveOptions{.settings = {.pixel_format = "Y8I"}}}) {
    LiveSource source({ScriptedCamera::opener(script)}, options);
    FramePool pool(source.info().buffer_bytes, source.info().buffers);
    const RunningSource running(source, pool, [] {});
    ASSERT_TRUE(eventually([&] { return source.has_pair(); }));
    const FramePair pair = source.take().value();
    EXPECT_EQ(pair.eyes[1].format.size, (Size{32, 48}));
    for (int x = 0; x < 32; ++x) {
      EXPECT_EQ(pair.eyes[0].view().row(47)[x], x);
      EXPECT_EQ(pair.eyes[1].view().row(47)[x], 100 + x);
    }
  }
}

}  // namespace
}  // namespace stereoscope::test
