#include "os/background.hpp"

#include <pthread.h>
#include <semaphore.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>

#include "base/log.hpp"

namespace stereoscope {

struct WakeSignal::Semaphore {
  sem_t handle;
};

WakeSignal::WakeSignal() : semaphore_(std::make_unique<Semaphore>()) {
  sem_init(&semaphore_->handle, 0, 0);
}

WakeSignal::~WakeSignal() { sem_destroy(&semaphore_->handle); }

void WakeSignal::notify() { sem_post(&semaphore_->handle); }

// Callers look at their state after any return, so an early one does no harm.
void WakeSignal::wait() { sem_wait(&semaphore_->handle); }

void WakeSignal::wait_for(Duration longest) {
  using namespace std::chrono_literals;
#if __GLIBC_PREREQ(2, 30)
  const Duration due = (Clock::now() + longest).time_since_epoch();
  const timespec time{due / 1s, due % 1s / 1ns};
  sem_clockwait(&semaphore_->handle, CLOCK_MONOTONIC, &time);
#else
  // If the date is set back during this wait, it lasts until the next notify.
  const Duration due = (std::chrono::system_clock::now() + longest).time_since_epoch();
  const timespec time{due / 1s, due % 1s / 1ns};
  sem_timedwait(&semaphore_->handle, &time);
#endif
}

void run_in_background(CoreShare share) {
  // Not SCHED_IDLE: that gets a 300th of a busy core, so one measurement would take minutes.
  const sched_param none{};
  if (const int error = pthread_setschedparam(pthread_self(), SCHED_BATCH, &none); error != 0)
    log::debug("a background thread keeps its priority: error {}", error);
  // On Linux this is the calling thread's alone. Its weight becomes 1024, 335 or 215.
  constexpr std::array steps{0, 5, 7};
  errno = 0;
  if (nice(steps.at(static_cast<std::size_t>(share))) == -1 && errno != 0)
    log::debug("a background thread keeps its nice value: error {}", errno);
}

void block_write_signals() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int number : {SIGXFSZ, SIGPIPE}) sigaddset(&signals, number);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
}

}  // namespace stereoscope
