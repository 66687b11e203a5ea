#include "app/interrupt.hpp"

#include <pthread.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <thread>

namespace stereoscope {
namespace {

std::atomic<int> status_when_cut_short = EXIT_FAILURE;

}  // namespace

std::stop_token stop_on_interrupt() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);

  const std::stop_source source;
  std::thread([signals, source] {
    int received = 0;
    sigwait(&signals, &received);
    source.request_stop();
    std::this_thread::sleep_for(std::chrono::milliseconds(1500));
    std::_Exit(status_when_cut_short);
  }).detach();
  return source.get_token();
}

void hurry_exit() {
  status_when_cut_short = EXIT_SUCCESS;
  kill(getpid(), SIGTERM);
}

}  // namespace stereoscope
