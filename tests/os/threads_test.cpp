#include <atomic>
#include <mutex>

#include "os/background.hpp"
#include "os/parallel.hpp"
#include "os/sleep.hpp"
#include "os/thread.hpp"
#include "support/testing.hpp"

namespace stereoscope::test {
namespace {

using namespace std::chrono_literals;

TEST(OsThreads, NoSleepEndsEarly) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any never;
  for (const Duration length : std::array<Duration, 4>{0us, 150us, 1300us, 4ms}) {
    TimePoint due = Clock::now() + length;
    sleep_until(due);
    EXPECT_GE(Clock::now(), due);
    due = Clock::now() + length;
    EXPECT_FALSE(wait_until(never, lock, {}, due, [] { return false; }));
    EXPECT_GE(Clock::now(), due);
    EXPECT_TRUE(lock.owns_lock());
  }
}

TEST(OsThreads, AWaitFollowsItsTimeWhenThatIsMoved) {
  std::mutex mutex;
  std::condition_variable_any changed;
  const TimePoint start = Clock::now();
  TimePoint due = start + 2min;
  std::unique_lock lock(mutex);
  const std::jthread mover([&] {
    const std::scoped_lock moving(mutex);
    due = start;
    changed.notify_all();
  });
  EXPECT_FALSE(wait_until(changed, lock, {}, due, [] { return false; }));
  EXPECT_LT(Clock::now() - start, 1min);
}

// See cmake/MingwFixes.cmake.
TEST(OsThreads, AWaitingThreadAlwaysStops) {
  std::mutex mutex;
  std::condition_variable_any never;
  int stopped = 0;
  for (int round = 0; round < 3000; ++round) {
    std::atomic<bool> started = false;
    const std::jthread waiter([&](const std::stop_token& stop) {
      std::unique_lock lock(mutex);
      started = true;
      stopped += never.wait(lock, stop, [] { return false; }) ? 0 : 1;
    });
    while (!started) std::this_thread::yield();
  }
  EXPECT_EQ(stopped, 3000);
}

TEST(OsThreads, ANotificationBeforeTheWaitIsNotLost) {
  WakeSignal signal;
  signal.notify();
  const TimePoint start = Clock::now();
  signal.wait_for(2min);
  EXPECT_LT(Clock::now() - start, 1min);
}

TEST(OsThreads, HelpersEndWithTheThreadThatTheyServed) {
  const int before = running_threads();
  std::atomic<int> sum = 0;
  for (int round = 0; round < 20; ++round)
    start_thread([&] { in_parallel(10, 4, [&](int index) { sum += index; }); }).join();
  EXPECT_EQ(sum, 20 * 45);
  EXPECT_TRUE(eventually([&] { return running_threads() <= before; }));
}

}  // namespace
}  // namespace stereoscope::test
