#include "app/interrupt.hpp"

#include <pthread.h>
#include <semaphore.h>

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <thread>

namespace stereoscope {
namespace {

std::atomic<int> status_when_cut_short = EXIT_FAILURE;
std::atomic<int> status_when_done = EXIT_SUCCESS;
sem_t time_to_stop;

void ask_to_stop(int /*signal*/) { sem_post(&time_to_stop); }

}  // namespace

std::stop_token stop_on_interrupt() {
  sem_init(&time_to_stop, 0, 0);
  const std::stop_source source;
  std::thread([source] {
    while (sem_wait(&time_to_stop) != 0) {
    }
    source.request_stop();
    std::this_thread::sleep_for(std::chrono::milliseconds(1500));
    std::_Exit(status_when_cut_short);
  }).detach();

  // The mask spares our later threads from EINTR. It takes a handler too, because a profiler or a
  // library may have started threads before main.
  struct sigaction action {};
  action.sa_handler = ask_to_stop;
  action.sa_flags = SA_RESTART;
  sigset_t signals;
  sigemptyset(&signals);
  for (const int number : {SIGINT, SIGTERM}) {
    sigaction(number, &action, nullptr);
    sigaddset(&signals, number);
  }
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  return source.get_token();
}

void hurry_exit() {
  status_when_cut_short = status_when_done.load();
  sem_post(&time_to_stop);
}

void set_hurried_status(int status) { status_when_done = status; }

}  // namespace stereoscope
