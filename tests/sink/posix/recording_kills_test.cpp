#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <thread>

#include "sink/recorder.hpp"
#include "support/recordings.hpp"
#include "support/testing.hpp"

namespace stereoscope::test {
namespace {

using namespace std::chrono_literals;
using mcap::Compression;

constexpr RawFormat tiny{{8, 4}, Pattern::rggb, 16};

class Kills : public testing::Test, public Folder {};

constexpr std::size_t victims = 100;
constexpr std::size_t victim_fps = 50;

/// Counts each pair before it offers it, in memory that outlives the process.
[[noreturn]] void record_until_killed(const std::string& path, Compression compression,
                                      std::atomic<std::size_t>& offered) {
  Recorder recorder({compression}, {});
  recorder.on_start({{{tiny}, {tiny}}});
  recorder.start(path, IfExists::refuse);
  FramePool pool(tiny.frame_bytes(), max_eyes);
  FramePair pair{{{{pool.acquire()}, {pool.acquire()}}}};
  for (std::size_t number = 0; number < 60 * victim_fps; number = offered) {
    for (std::size_t eye = 0; eye < max_eyes; ++eye)
      std::ranges::copy(numbered(tiny, number, eye).bytes(), pair.eyes.at(eye).buffer.data());
    pair.arrival = Clock::now();
    ++offered;
    recorder.on_pair(pair);
    std::this_thread::sleep_for(period_of(victim_fps));
  }
  std::_Exit(1);
}

TEST_F(Kills, AHundredEachLoseUnderASecond) {
  using Counters = std::array<std::atomic<std::size_t>, victims>;
  const auto unmap = [](Counters* counters) { munmap(counters, sizeof(Counters)); };
  const std::unique_ptr<Counters, decltype(unmap)> offered(static_cast<Counters*>(
      mmap(nullptr, sizeof(Counters), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0)));
  const auto file_of = [&](std::size_t victim) { return path(fmt::format("{}.mcap", victim)); };
  std::mt19937 random(1);
  // A few at a time, so that the processor keeps up with them.
  constexpr std::size_t together = 10;
  for (std::size_t first = 0; first < victims; first += together) {
    std::vector<pid_t> ids;
    for (std::size_t victim = first; victim < first + together; ++victim) {
      const pid_t id = ids.emplace_back(fork());
      ASSERT_GE(id, 0);
      if (id == 0)
        record_until_killed(file_of(victim), all_values<Compression>().at(victim % 3),
                            offered->at(victim));
    }
    for (const pid_t id : ids) {
      std::this_thread::sleep_for(1us * (random() % 350'000));
      kill(id, SIGKILL);
      waitpid(id, nullptr, 0);
    }
  }
  std::size_t most_lost = 0;
  log_of([&] {
    for (std::size_t victim = 0; victim < victims; ++victim) {
      // A file has no name until it has a pair.
      const bool named = std::filesystem::exists(file_of(victim));
      const std::size_t kept = named ? numbers_of(play_all(file_of(victim))).size() : 0;
      most_lost = std::max(most_lost, offered->at(victim) - kept);
    }
  });
  EXPECT_GT(*std::ranges::max_element(*offered), victim_fps);
  EXPECT_LE(most_lost, victim_fps);
  RecordProperty("most_pairs_lost", static_cast<int>(most_lost));
}

}  // namespace
}  // namespace stereoscope::test
