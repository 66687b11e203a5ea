// The times and the rate that a recording states, and how it ends.
#include <nlohmann/json.hpp>

#include "capture/source_recorder.hpp"
#include "io/recording/recording_writer.hpp"
#include "source/live/live_source.hpp"
#include "support/on_engine.hpp"
#include "support/recordings.hpp"
#include "support/scripted_camera.hpp"

namespace stereoscope::test {
namespace {

using namespace std::chrono_literals;
using Words = std::vector<std::string>;

class RecordedTimes : public testing::Test, public Folder {
 protected:
  static constexpr RawFormat tiny{{8, 4}};
  static constexpr Duration start = 1'700'000'000s;

  /// Named by their times, 50 ms apart, with a gap after the third.
  Words timed_files() {
    std::size_t pair = 0;
    for (const Duration time : {0ms, 50ms, 100ms, 400ms, 450ms}) {
      for (std::size_t eye = 0; eye < max_eyes; ++eye) {
        write(fmt::format("{}/{}.pgm", eye_name(eye), (start + time).count()),
              numbered(tiny, pair, eye).pgm());
      }
      ++pair;
    }
    return {path("left"), path("right")};
  }

  /// Each pair's own time, in milliseconds after `origin`.
  std::vector<double> times(Duration origin = start) {
    const std::unique_ptr<Replay> replay = open_recording(take_, {});
    EXPECT_TRUE(replay->info().timed);
    FramePool pool(replay->info().buffer_bytes, 1);
    std::vector<double> found;
    for (std::size_t index = 0; index < replay->info().pairs; ++index)
      found.push_back(
          to_milliseconds(replay->read(index, pool.acquire()).own_time.value() - origin));
    return found;
  }

  std::size_t record(Words words, const Words& more = {}) {
    words.insert(words.begin(), {"record", "--json", "--overwrite", "-o", take_});
    words.insert(words.end(), more.begin(), more.end());
    return result_of(run_stereoscope(words)).at("pairs_written");
  }

  std::string take_ = path("take.mcap");
  CameraScript left_{'L'};
  CameraScript right_{'R'};
};

TEST_F(RecordedTimes, FilesKeepTheirOwnTimesAndGaps) {
  record(timed_files());
  EXPECT_THAT(times(), ElementsAre(0, 50, 100, 400, 450));
}

TEST_F(RecordedTimes, TheWindowKeepsThemTooAndALoopGoesOnInTime) {
  SKIP_FOR(display_problem());
  const Words eyes = timed_files();
  const Outcome outcome =
      run_stereoscope({eyes[0], eyes[1], "--speed", "10", "--frames", "7", "--record", take_});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const auto near = [](double time) { return testing::DoubleNear(time, 0.001); };
  EXPECT_THAT(times(), ElementsAre(0, 50, 100, 400, 450, near(500), near(550)));
}

TEST_F(RecordedTimes, DurationCountsTheSourcesTime) {
  const Words eyes = timed_files();
  EXPECT_EQ(record(eyes, {"--duration", "0.4"}), 3);
  EXPECT_EQ(record(eyes, {"--duration", "0.401"}), 4);
  EXPECT_EQ(record(eyes, {"--duration", "99"}), 5);
  EXPECT_EQ(record(eyes, {"--duration", "0.1", "--fps", "30"}), 3);
  EXPECT_EQ(record(eyes, {"--duration", "0.06", "--start", "1"}), 2);
  record(eyes, {"--duration", "0.2", "--keep-last", "0.06"});
  EXPECT_THAT(times(), ElementsAre(50, 100));
  // The second pair would come after 50 s.
  EXPECT_EQ(record(eyes, {"--duration", "0.1", "--speed", "0.001"}), 1);
}

TEST_F(RecordedTimes, DurationEndsWhenACameraFallsSilent) {
  TimeLimit limit(1h, 1ms);
  EXPECT_TRUE(limit.admits(5s));
  EXPECT_TRUE(eventually([&] { return limit.reached().stop_requested(); }));
  EXPECT_FALSE(limit.admits(6s));
}

TEST_F(RecordedTimes, CamerasAreTimedByExposureAndAtTheirTrueRate) {
  LiveSource source({ScriptedCamera::opener(left_), ScriptedCamera::opener(right_)}, {});
  const Options options{.recording = {.file = take_, .duration = 60}};
  {
    SourceRecorder recording(options, false, source, nullptr);
    SourceInfo shape = source.info();
    shape.fps = 60;
    recording.on_start(shape);
    FramePool pool(shape.buffer_bytes, max_eyes);
    FramePair pair{{{{pool.acquire()}, {pool.acquire()}}}};
    const TimePoint first = Clock::now();
    for (int number = 0; number < 8; ++number) {
      for (Frame& eye : pair.eyes) eye.stamp.exposed = first + number * 100ms;
      pair.arrival = first + number * 100ms + number % 3 * 20ms;
      recording.on_pair(pair);
      ASSERT_TRUE(
          eventually([&] { return recording.recorder().status().progress.pairs == number + 1U; }));
    }
    pair.eyes[0].stamp.exposed = first + 60s;
    recording.on_pair(pair);
    EXPECT_TRUE(recording.time_is_up());
  }
  const PairNote first = play_all(take_).at(0).note;
  EXPECT_EQ(first.stamps[1].exposed, first.time);
  EXPECT_THAT(times(first.time.time_since_epoch()),
              ElementsAre(0, 100, 200, 300, 400, 500, 600, 700));
  EXPECT_EQ(open_recording(take_, {})->info().fps, 10);
}

TEST_F(RecordedTimes, AStatedCapDoesNotOutrankTheTimes) {
  {
    RecordingWriter writer(take_, IfExists::refuse, 1, {});
    HeldPair held{{.cameras = "{}"},
                  std::make_shared<RecordingSetup>(RecordingSetup{{{tiny}}, 60}),
                  std::vector<std::uint8_t>(tiny.frame_bytes())};
    for (const Duration gap : {100ms, 100ms, 900ms, 100ms, 100ms}) {
      held.note.time += gap;
      writer.add(held, 0);
    }
    writer.finish(0);
  }
  EXPECT_EQ(open_recording(take_, {})->info().fps, 10);
}

TEST_F(RecordedTimes, ADeletedRecordingFailsAndIsNotSaidToPlay) {
  Process recording({program(), "record", write_recording(path("in.mcap"), tiny, 200), "--speed",
                     "0.01", "--json", "-o", take_});
  // Wine's own call would keep the file until it is closed, and tell nobody.
  ASSERT_TRUE(eventually([&] { return run({"rm", take_}).status == 0; }));
  const Outcome outcome = recording.wait();
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(outcome.out, "");
  EXPECT_THAT(outcome.err,
              AllOf(HasSubstr("was deleted"), Not(HasSubstr("wrote")), Not(HasSubstr("and play"))));
}

}  // namespace
}  // namespace stereoscope::test
