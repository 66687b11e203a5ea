#include "os/interrupt.hpp"

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <mutex>
#include <thread>
#include <vector>

#include "base/log.hpp"
#include "os/background.hpp"
#include "os/program.hpp"

namespace stereoscope {
namespace {

std::atomic<int> status_when_cut_short = EXIT_FAILURE;
std::atomic<int> status_when_done = EXIT_SUCCESS;
std::atomic<bool> time_to_stop = false;

std::atomic<int> signals_seen = 0;
std::mutex delays_mutex;
std::vector<const std::function<bool()>*> delays;

constexpr std::chrono::milliseconds grace(1500);

WakeSignal& stop_signal() {
  // Never destroyed, as a thread still waits for it when the process ends.
  static auto* const signal = new WakeSignal;  // NOLINT(*-owning-memory)
  return *signal;
}

void ask_to_stop(bool insistent) {
  if (insistent) ++signals_seen;
  time_to_stop = true;
  stop_signal().notify();
}

bool all_wound_up() {
  const std::scoped_lock lock(delays_mutex);
  return std::ranges::all_of(delays, [](const auto* wind_up) { return (*wind_up)(); });
}

void wait_for_delays() {
  if (all_wound_up()) return;
  log::info("still writing; Ctrl-C ends that early");
  for (const int seen = signals_seen; !all_wound_up();) {
    if (signals_seen > seen) end_process(EXIT_FAILURE);
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
  std::this_thread::sleep_for(grace);
}

}  // namespace

std::stop_token stop_on_interrupt() {
  time_to_stop = false;
  WakeSignal& signal = stop_signal();
  const std::stop_source source;
  std::thread([source, &signal] {
    while (!time_to_stop) signal.wait();
    source.request_stop();
    std::this_thread::sleep_for(grace);
    wait_for_delays();
    end_process(status_when_cut_short);
  }).detach();
  catch_stop_signals(ask_to_stop);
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
  ask_to_stop(false);
}

void report_fatal_error(const std::exception& failure) {
  log::write(log::Level::error, failure.what());
  status_when_cut_short = EXIT_FAILURE;
  ask_to_stop(false);
  throw ReportedError();
}

void set_timeout_exit_status(int status) { status_when_done = status; }

}  // namespace stereoscope
