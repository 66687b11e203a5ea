#include "app/interrupt.hpp"

#include <pthread.h>

#include <csignal>
#include <cstdlib>
#include <thread>

namespace stereoscope {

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
    constexpr timespec grace{1, 500'000'000};
    sigtimedwait(&signals, nullptr, &grace);
    std::_Exit(EXIT_FAILURE);
  }).detach();
  return source.get_token();
}

}  // namespace stereoscope
