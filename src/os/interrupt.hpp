#pragma once

#include <exception>
#include <functional>
#include <stop_token>

#include "base/immovable.hpp"

namespace stereoscope {

/// Turns Ctrl-C, SIGTERM and a closed terminal into a stop request, and ends the process if it
/// still runs 1.5 s later, as it would behind a blocked swap. Call it once, before any thread
/// starts.
std::stop_token stop_on_interrupt();

/// For when the work is done: letting go of a camera that is gone takes seconds, so this ends the
/// process if it still runs 1.5 s later.
void start_exit_timeout();

/// Thrown in place of a failure that is already in the log.
struct ReportedError : std::exception {};

/// Tells of a failure before anything is let go, because a GPU that has faulted may block that.
/// Then it throws `ReportedError`, and ends the process if it still runs 1.5 s later.
[[noreturn]] void report_fatal_error(const std::exception& failure);

/// While it lives, none of those ends the process before `wind_up` gives true, unless a second
/// signal comes. `wind_up` is called again and again from another thread, and must not block.
class ExitDelay : Immovable {
 public:
  explicit ExitDelay(std::function<bool()> wind_up);
  ~ExitDelay() override;

 private:
  std::function<bool()> wind_up_;
};

/// Calls `write`, which only a second signal cuts short.
void without_interruption(const std::function<void()>& write);

/// The status that `start_exit_timeout` ends the process with, in place of success.
void set_timeout_exit_status(int status);

}  // namespace stereoscope
