#include "os/interrupt.hpp"

#include <fcntl.h>
#include <pthread.h>
#include <semaphore.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstdlib>
#include <mutex>
#include <thread>
#include <vector>

#include "base/log.hpp"

namespace stereoscope {
namespace {

std::atomic<int> status_when_cut_short = EXIT_FAILURE;
std::atomic<int> status_when_done = EXIT_SUCCESS;
sem_t time_to_stop;

std::atomic<int> signals_seen = 0;
std::mutex delays_mutex;
std::vector<const std::function<bool()>*> delays;

constexpr std::chrono::milliseconds grace(1500);

void ask_to_stop(int number) {
  // A closing terminal and its shell may each send one, and neither means impatience.
  if (number != SIGHUP) ++signals_seen;
  sem_post(&time_to_stop);
}

bool all_wound_up() {
  const std::scoped_lock lock(delays_mutex);
  return std::ranges::all_of(delays, [](const auto* wind_up) { return (*wind_up)(); });
}

void wait_for_delays() {
  if (all_wound_up()) return;
  log::info("still writing; Ctrl-C ends that early");
  for (const int seen = signals_seen; !all_wound_up();) {
    if (signals_seen > seen) std::_Exit(EXIT_FAILURE);
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
  std::this_thread::sleep_for(grace);
}

}  // namespace

void survive_closed_outputs() {
  for (const int number : {SIGPIPE, SIGXFSZ}) static_cast<void>(std::signal(number, SIG_IGN));
  // Read-only, so that writing there still fails. `open` takes the lowest free number.
  for (const int descriptor : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(descriptor, F_GETFD) < 0) open("/dev/null", O_RDONLY);  // NOLINT(*-vararg)
  }
}

std::stop_token stop_on_interrupt() {
  sem_init(&time_to_stop, 0, 0);
  const std::stop_source source;
  std::thread([source] {
    while (sem_wait(&time_to_stop) != 0) {
    }
    source.request_stop();
    std::this_thread::sleep_for(grace);
    wait_for_delays();
    std::_Exit(status_when_cut_short);
  }).detach();

  // The mask spares our later threads from EINTR. It takes a handler too, because a profiler or a
  // library may have started threads before main.
  struct sigaction action {};
  action.sa_handler = ask_to_stop;
  action.sa_flags = SA_RESTART;
  sigset_t signals;
  sigemptyset(&signals);
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    // nohup asks for a run that outlives its terminal.
    struct sigaction before {};
    sigaction(number, nullptr, &before);
    if (number == SIGHUP && before.sa_handler == SIG_IGN) continue;
    sigaction(number, &action, nullptr);
    sigaddset(&signals, number);
  }
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  return source.get_token();
}

ExitDelay::ExitDelay(std::function<bool()> wind_up) : wind_up_(std::move(wind_up)) {
  const std::scoped_lock lock(delays_mutex);
  delays.push_back(&wind_up_);
}

ExitDelay::~ExitDelay() {
  const std::scoped_lock lock(delays_mutex);
  std::erase(delays, &wind_up_);
}

void without_interruption(const std::function<void()>& write) {
  const ExitDelay while_it_writes([] { return false; });
  write();
}

void start_exit_timeout() {
  status_when_cut_short = status_when_done.load();
  sem_post(&time_to_stop);
}

void report_fatal_error(const std::exception& failure) {
  log::write(log::Level::error, failure.what());
  status_when_cut_short = EXIT_FAILURE;
  sem_post(&time_to_stop);
  throw ReportedError();
}

void set_timeout_exit_status(int status) { status_when_done = status; }

}  // namespace stereoscope
