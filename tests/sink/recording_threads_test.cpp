#include "sink/recorder.hpp"
#include "source/live/live_source.hpp"
#include "source/player.hpp"
#include "support/recordings.hpp"
#include "support/scripted_camera.hpp"
#include "support/testing.hpp"

namespace stereoscope::test {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

class LiveRecording : public testing::Test, public Folder {
 protected:
  void start(Duration keep_last = {}, std::size_t keep_bytes = 1 << 30) {
    recorder_.emplace(RecorderOptions{{}, keep_last, keep_bytes, path()}, Recorder::Hooks{});
    source_.set_tap(*recorder_);
    restart();
  }

  void restart() {
    running_.reset();
    pool_.emplace(source_.info().buffer_bytes, source_.info().buffers);
    running_.emplace(source_, *pool_, [] {});
  }

  bool records(std::size_t more) {
    const std::size_t before = recorder_->status().progress.pairs;
    return eventually([&] { return recorder_->status().progress.pairs >= before + more; });
  }

  bool delivers(std::size_t more) {
    const std::size_t before = source_.counters().delivered;
    return eventually([&] { return source_.counters().delivered >= before + more; });
  }

  [[nodiscard]] std::vector<std::string> files(const std::string& prefix) const {
    std::vector<std::string> found;
    for (const auto& entry : fs::directory_iterator(path())) {
      if (entry.path().filename().string().starts_with(prefix))
        found.push_back(entry.path().string());
    }
    return found;
  }

  /// Checks that both frames are whole, from their own trigger, and on their own sides.
  static std::vector<Played> play_whole(const std::string& file) {
    std::vector<Played> pairs = play_all(file);
    for (std::size_t i = 0; i < pairs.size(); ++i) {
      const PairNote& note = pairs[i].note;
      for (std::size_t eye = 0; eye < max_eyes; ++eye) {
        const std::vector<int>& values = pairs[i].eyes.at(eye).values;
        EXPECT_EQ(std::ranges::count(values.begin(), values.end() - 1, note.stamps[0].id % 256),
                  values.size() - 1);
        EXPECT_EQ(values.back(), "LR"[eye]);
        EXPECT_EQ(note.stamps.at(eye).device_time, note.stamps[0].id * ScriptedCamera::period);
      }
      EXPECT_TRUE(i == 0 || note.stamps[0].id > pairs[i - 1].note.stamps[0].id);
    }
    return pairs;
  }

  CameraScript left_{'L'};
  CameraScript right_{'R'};
  std::optional<Recorder> recorder_;
  LiveSource source_{{ScriptedCamera::opener(left_), ScriptedCamera::opener(right_)}, {}};
  std::optional<FramePool> pool_;
  std::optional<RunningSource> running_;
};

TEST_F(LiveRecording, GoesOnWhileTheDisplayIsBlockedOrPaused) {
  start();
  recorder_->toggle();
  ASSERT_TRUE(records(30));
  EXPECT_GE(source_.counters().drops.at("superseded"), 29);
  source_.set_paused(true);
  ASSERT_TRUE(records(10));
  recorder_->toggle();
  EXPECT_FALSE(recorder_->status().recording);
  recorder_->finish();
  const RecorderStatus status = recorder_->status();
  EXPECT_THAT(files("recording_"), ElementsAre(status.progress.path));
  EXPECT_EQ(status.progress.bytes, fs::file_size(status.progress.path));
  const std::vector<Played> pairs = play_whole(status.progress.path.string());
  EXPECT_EQ(pairs.size(), status.progress.pairs);
  const auto age = std::chrono::system_clock::now().time_since_epoch() -
                   pairs.back().note.time.time_since_epoch();
  EXPECT_TRUE(age > -1s && age < 60s);
}

TEST_F(LiveRecording, AStalledWriterLeavesCountedGapsAndTheDisplayGoesOn) {
  SKIP_FOR(needs_linux("named pipes"));
  make_fifo(path("stalled"));
  start();
  recorder_->start(path("stalled"), IfExists::refuse);
  for (int shown = 0; shown < 50 || recorder_->status().progress.gaps == 0; ++shown)
    EXPECT_TRUE(eventually([&] { return source_.take().has_value(); }));
  EXPECT_EQ(recorder_->status().progress.pairs, 0);
  std::jthread disk([&] { write("a.mcap", read_file(path("stalled"))); });
  EXPECT_TRUE(records(40));
  recorder_->finish();
  disk.join();

  const RecordingProgress progress = recorder_->status().progress;
  std::vector<Played> pairs;
  EXPECT_THAT(log_of([&] { pairs = play_whole(path("a.mcap")); }),
              HasSubstr(fmt::format("has gaps: {} pairs", progress.gaps)));
  ASSERT_EQ(pairs.size(), progress.pairs);
  EXPECT_EQ(pairs.front().note.unrecorded, 0);
  for (std::size_t i = 1; i < pairs.size(); ++i) {
    EXPECT_GT(pairs[i].note.stamps[0].id - pairs[i - 1].note.stamps[0].id,
              pairs[i].note.unrecorded - pairs[i - 1].note.unrecorded);
  }
  EXPECT_GT(pairs.back().note.unrecorded, 0);
}

TEST_F(LiveRecording, AFailureStopsTheRecordingAndNotTheSource) {
  SKIP_FOR(needs_linux("/dev/full"));
  start();
  recorder_->start("/dev/full", IfExists::refuse);
  ASSERT_TRUE(eventually([&] { return !recorder_->status().recording; }));
  EXPECT_TRUE(recorder_->status().notice_is_failure);
  EXPECT_THAT(recorder_->status().notice, HasSubstr("No space left"));
  EXPECT_TRUE(delivers(3));
  EXPECT_THAT(error_of([&] { recorder_->finish(); }), HasSubstr("No space left"));
}

TEST_F(LiveRecording, TheRingHoldsTheLastMomentsForAKey) {
  start(200ms);
  ASSERT_TRUE(delivers(30));
  running_.reset();
  for (int press = 0; press < 2; ++press) {
    recorder_->save_recent();
    recorder_->finish();
  }
  ASSERT_EQ(files("last_").size(), 2);
  const std::vector<Played> pairs = play_whole(files("last_")[0]);
  EXPECT_LE(pairs.back().note.time - pairs.front().note.time, 200ms);
  EXPECT_LT(pairs.size(), 30);
  EXPECT_DOUBLE_EQ(recorder_->status().seconds_held,
                   to_milliseconds(pairs.back().note.time - pairs.front().note.time) / 1000);
  EXPECT_LE(std::chrono::abs(pairs.back().note.stamps[0].arrival - pairs.back().note.time), 60s);
}

TEST_F(LiveRecording, TheRingIsBoundedInBytesToo) {
  start(60s, 5 * 2 * 64 * 48);
  ASSERT_TRUE(delivers(10));
  EXPECT_THAT(recorder_->status().notice, HasSubstr("--keep-memory"));
  recorder_->save_recent();
  recorder_->finish();
  EXPECT_EQ(play_whole(files("last_").at(0)).size(), 5);
}

TEST_F(LiveRecording, ACameraFaultSavesTheRingOnceWithNobodyWatching) {
  start(60s);
  ASSERT_TRUE(delivers(10));
  const int calls = right_.calls;
  right_.fault = CameraScript::Fault::unplugged;
  ASSERT_TRUE(eventually([&] { return !files("fault_").empty() && right_.calls > calls + 3; }));
  recorder_->on_fault("another problem, with no new pair");
  recorder_->finish();
  ASSERT_EQ(files("fault_").size(), 1);
  EXPECT_GE(play_whole(files("fault_")[0]).size(), 10);
}

TEST_F(LiveRecording, AChangeOfRegionStaysInOneFile) {
  start();
  recorder_->start(path("a.mcap"), IfExists::refuse);
  ASSERT_TRUE(records(3));
  source_.cameras()->change({.region = Region{2, 4, {80, 60}}});
  ASSERT_TRUE(eventually([&] { return source_.reshaped(); }));
  restart();
  ASSERT_TRUE(records(10));
  recorder_->finish();
  const std::vector<Played> pairs = play_whole(path("a.mcap"));
  EXPECT_EQ(pairs.size(), recorder_->status().progress.pairs);
  EXPECT_EQ(pairs.front().eyes[1].format.size, (Size{64, 48}));
  EXPECT_EQ(pairs.back().eyes[1].format.size, (Size{80, 60}));
}

TEST_F(LiveRecording, TwoHundredStartsAndStopsLeaveNothingOpen) {
  start();
  running_.reset();
  const std::array before{open_handles(), running_threads()};
  const FramePair pair{{{{pool_->acquire()}, {pool_->acquire()}}}, 0, Clock::now()};
  log_of([&] {
    for (int cycle = 0; cycle < 200; ++cycle) {
      recorder_->toggle();
      recorder_->on_pair(pair);
      recorder_->toggle();
    }
    recorder_->finish();
  });
  EXPECT_EQ(files("").size(), 200);
  EXPECT_EQ(open_handles(), before[0]);
  EXPECT_TRUE(eventually([&] { return running_threads() <= before[1] + 1; }));
}

class Replaying : public testing::Test, public Folder {
 protected:
  static constexpr RawFormat format{{8, 4}};

  void start(const PlayOptions& options, bool paused = false) {
    replay_ = open_recording(path("a.mcap"), {});
    player_.emplace(*replay_, options);
    player_->set_paused(paused);
    running_.emplace(*player_, pool_, [] {});
  }

  int next_number() {
    EXPECT_TRUE(eventually([&] { return player_->has_pair(); }));
    return *player_->take().value().eyes[0].view().data;
  }

  std::unique_ptr<Replay> replay_;
  FramePool pool_{1024, 2};
  std::optional<Player> player_;
  std::optional<RunningSource> running_;
};

TEST_F(Replaying, StepsAndSeeksBothWaysOverADamagedPair) {
  std::string content = read_file(write_recording(path("a.mcap"), format, 10));
  content[content.find("\"number\":6")] = '!';
  write("a.mcap", content);
  start({30, true}, true);
  player_->seek(5);
  EXPECT_EQ(next_number(), 5);
  for (const auto& [step, number] : {std::pair(1, 7), {-1, 5}, {-1, 4}, {5, 9}, {1, 0}}) {
    player_->step(step);
    EXPECT_EQ(next_number(), number);
  }
}

TEST_F(Replaying, PairsAreDueAtTheirOwnTimesOverTheSpeed) {
  write_recording(path("a.mcap"), format, 3);
  const TimePoint before = Clock::now();
  start({.fps = 1000, .speed = 1.0 / 6000, .first = 1});
  EXPECT_EQ(next_number(), 1);
  // The 10 ms to the next pair take a minute.
  ASSERT_TRUE(eventually([&] { return player_->next_due() > before + 1s; }));
  EXPECT_GE(player_->next_due().value(), before + 60s - 1ms);
  EXPECT_LE(player_->next_due().value(), Clock::now() + 60s);
  EXPECT_FALSE(player_->has_pair());
}

TEST_F(Replaying, APoolOfTwoIsRecordedWithNoTornFrameOrDeadlock) {
  replay_ = open_recording(write_recording(path("a.mcap"), format, 200), {});
  Recorder recorder({.source_can_wait = true}, {});
  recorder.start(path("b.mcap"), IfExists::refuse);
  Player player(*replay_, {1e5});
  player.set_tap(recorder);
  const RunningSource running(player, pool_, [] {});
  ASSERT_TRUE(eventually([&] { return !player.take() && player.finished(); }));
  recorder.finish();
  EXPECT_EQ(numbers_of(play_all(path("b.mcap"))), first_numbers(200));
}

}  // namespace
}  // namespace stereoscope::test
