#include "os/program.hpp"

#include <fcntl.h>
#include <pthread.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdlib>

namespace stereoscope {
namespace {

std::atomic<void (*)(bool)> stop_handler = nullptr;

}  // namespace

void prepare_standard_streams() {
  for (const int number : {SIGPIPE, SIGXFSZ}) static_cast<void>(std::signal(number, SIG_IGN));
  // Read-only, so that writing there still fails. `open` takes the lowest free number.
  for (const int descriptor : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(descriptor, F_GETFD) < 0) open("/dev/null", O_RDONLY);  // NOLINT(*-vararg)
  }
}

std::vector<std::string> program_arguments(int count, const char* const* arguments) {
  return {arguments, arguments + count};
}

void catch_stop_signals(void (*handler)(bool insistent)) {
  stop_handler = handler;
  // The mask spares our later threads from EINTR. It takes a handler too, because a profiler or a
  // library may have started threads before main.
  struct sigaction action {};
  // A closing terminal and its shell may each send SIGHUP, and neither means impatience.
  action.sa_handler = [](int number) { stop_handler.load()(number != SIGHUP); };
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
}

void end_process(int status) { std::_Exit(status); }

}  // namespace stereoscope
