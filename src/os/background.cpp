#include "os/background.hpp"

#include <pthread.h>
#include <unistd.h>

#include <cerrno>
#include <ctime>
#include <opencv2/core/utility.hpp>

#include "base/log.hpp"

namespace stereoscope::health {
namespace {

void set_policy(int policy) {
  const sched_param none{};
  if (const int error = pthread_setschedparam(pthread_self(), policy, &none); error != 0)
    log::debug("the health thread keeps its priority: error {}", error);
}

}  // namespace

WakeSignal::WakeSignal() { sem_init(&semaphore_, 0, 0); }

WakeSignal::~WakeSignal() { sem_destroy(&semaphore_); }

void WakeSignal::notify() { sem_post(&semaphore_); }

// Callers look at their state after any return, so an early one does no harm.
void WakeSignal::wait() { sem_wait(&semaphore_); }

void WakeSignal::wait_for_milliseconds(long milliseconds) {
  constexpr long per_second = 1'000'000'000;
  timespec due{};
  clock_gettime(CLOCK_MONOTONIC, &due);
  const long nanoseconds = due.tv_nsec + milliseconds * 1'000'000;
  due.tv_sec += nanoseconds / per_second;
  due.tv_nsec = nanoseconds % per_second;
  sem_clockwait(&semaphore_, CLOCK_MONOTONIC, &due);
}

void stop_interrupting_others() { set_policy(SCHED_BATCH); }

void run_in_background() {
  // Not SCHED_IDLE: that gets a 300th of a busy core, so one measurement would take minutes.
  set_policy(SCHED_BATCH);
  // On Linux this is the calling thread's alone. Its weight becomes 215, to a normal thread's 1024.
  constexpr int steps = 7;
  errno = 0;
  if (nice(steps) == -1 && errno != 0)
    log::debug("the health thread keeps its nice value: error {}", errno);
}

void on_this_thread_alone(const std::function<void()>& work) {
  // OpenCV runs one parallel loop at a time in a process, and any other on its caller's thread.
  cv::parallel_for_(cv::Range(0, 1), [&](const cv::Range& /*all*/) { work(); });
}

}  // namespace stereoscope::health
