#include "sink/time_limit.hpp"

#include <algorithm>
#include "os/thread.hpp"

namespace stereoscope {

using namespace std::chrono_literals;

TimeLimit::TimeLimit(Duration length, std::optional<Duration> real_length) : length_(length) {
  if (!real_length) return;
  timer_ = start_thread(
      [this, real = *real_length](const std::stop_token& cancel) { run_timer(real, cancel); });
}

bool TimeLimit::admits(Duration taken) {
  // Times are rounded, and 3 pairs at 30 fps must make 0.1 s.
  constexpr Duration rounding = 1us;
  std::unique_lock lock(mutex_);
  if (!first_) {
    first_ = taken;
    begun_.notify_all();
    return true;
  }
  const bool over = taken - *first_ >= length_ - rounding;
  lock.unlock();
  if (over) reached_.request_stop();
  return !reached_.stop_requested();
}

void TimeLimit::run_timer(Duration real_length, const std::stop_token& cancel) {
  constexpr Duration time_to_start = 10s;
  constexpr Duration time_to_deliver = 1s;
  std::unique_lock lock(mutex_);
  if (begun_.wait_for(lock, cancel, std::max(real_length, time_to_start),
                      [this] { return first_.has_value(); }))
    begun_.wait_for(lock, cancel, real_length + time_to_deliver, [] { return false; });
  lock.unlock();
  reached_.request_stop();
}

}  // namespace stereoscope
