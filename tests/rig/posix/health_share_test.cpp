// The health worker's share of a busy processor.
#include <pthread.h>
#include <sched.h>
#include <sys/resource.h>

#include <ctime>

#include "rig/health/live_health.hpp"
#include "support/grey_rig.hpp"

namespace stereoscope::test {
namespace {

double seconds_used(clockid_t clock) {
  timespec used{};
  EXPECT_EQ(clock_gettime(clock, &used), 0);
  return static_cast<double>(used.tv_sec) + static_cast<double>(used.tv_nsec) / 1e9;
}

/// Threads that the calling thread starts stay on that core too.
void stay_on_this_core() {
  cpu_set_t core;
  CPU_ZERO(&core);
  CPU_SET(sched_getcpu(), &core);
  ASSERT_EQ(sched_setaffinity(0, sizeof core, &core), 0);
}

// It compares processor time on one core, which other load on the machine does not change.
void share_a_core_with_busy_threads() {
  const Rig rig = wall_rig(0);
  stay_on_this_core();
  const auto spin = [](const std::stop_token& stop) {
    while (!stop.stop_requested()) {
    }
  };
  std::array busy{std::jthread(spin), std::jthread(spin)};
  clockid_t busy_clock{};
  ASSERT_EQ(pthread_getcpuclockid(busy[0].native_handle(), &busy_clock), 0);

  std::atomic<int> worker_nice = 0;
  std::atomic<double> share = 0;
  health::LiveHealth live(rig.setup, [&] {
    worker_nice = getpriority(PRIO_PROCESS, 0);
    share = seconds_used(CLOCK_THREAD_CPUTIME_ID) / seconds_used(busy_clock);
  });
  live.offer(rig.pair);
  const bool woken = eventually([&] { return share > 0; });
  for (std::jthread& thread : busy) thread.request_stop();
  ASSERT_TRUE(woken);
  std::cout << fmt::format("the worker got {:.3f} of a busy thread's time\n", share.load());
  EXPECT_LT(live.poll().value().measurement.value().alignment.value().error_px, 0.1);
  // The idle policy gives 0.003.
  EXPECT_GT(share, 0.03);
  EXPECT_EQ(worker_nice, std::min(19, getpriority(PRIO_PROCESS, 0) + 7));
}

TEST(HealthWorker, GetsASmallShareOfACoreThatOthersKeepBusy) {
  std::jthread(share_a_core_with_busy_threads).join();
}

}  // namespace
}  // namespace stereoscope::test
