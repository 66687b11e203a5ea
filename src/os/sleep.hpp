#pragma once

#include <condition_variable>
#include <stop_token>

#include "base/time.hpp"

// On Windows, the standard library's sleeps end on a tick of 1 to 16 ms. These end on time.
namespace stereoscope {

void sleep_until(TimePoint time);
inline void sleep_for(Duration length) { sleep_until(Clock::now() + length); }

/// How late the standard library's timed waits may end on an idle machine.
Duration wait_lateness();

/// As `changed.wait_until`. Whoever holds the lock may move `time`, and must then notify. It may
/// overlook a change for the last `wait_lateness`.
template <typename Lock, typename Condition>
bool wait_until(std::condition_variable_any& changed, Lock& lock, const std::stop_token& stop,
                const TimePoint& time, const Condition& holds) {
  while (!holds()) {
    const TimePoint due = time;
    const TimePoint now = Clock::now();
    if (stop.stop_requested() || now >= due) return false;
    if (now < due - wait_lateness()) {
      changed.wait_until(lock, stop, due - wait_lateness(), [&] { return holds() || time != due; });
    } else {
      lock.unlock();
      sleep_until(due);
      lock.lock();
    }
  }
  return true;
}

}  // namespace stereoscope
