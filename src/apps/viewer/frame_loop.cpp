#include "apps/viewer/frame_loop.hpp"

#include <algorithm>

namespace stereoscope {
namespace {

using namespace std::chrono_literals;

constexpr Duration idle_wait = 100ms;

/// Drivers spin a core while they wait for a fence, so we look and sleep instead: often at first,
/// and seldom once the window seems to be hidden.
Duration poll_interval(Duration waited) {
  return waited > 100ms ? 10ms : std::clamp<Duration>(waited / 16, 100us, 300us);
}

}  // namespace

void FrameLoop::restart(Duration nominal_period, bool paced) {
  pacer_ = FramePacer(nominal_period);
  paced_ = paced;
  if (pending_) pending_->paced = false;
}

void FrameLoop::step() {
  if (pending_) return watch_swap();
  const TimePoint now = presenter_.now();
  if (!presenter_.has_news() && !(paced_ && pacer_.probing()))
    return presenter_.wait_until(now + idle_wait);
  const TimePoint start = paced_ ? pacer_.start_time(now, presenter_.next_pair_due()) : now;
  if (start > now) return presenter_.wait_until(start);
  presenter_.submit();
  pending_ = {now, std::nullopt, paced_};
}

void FrameLoop::watch_swap() {
  const bool complete = presenter_.swap_complete();
  if (!pending_->drawn) pending_->drawn = presenter_.drawn_time();
  const TimePoint now = presenter_.now();
  if (complete) {
    if (pending_->paced)
      pacer_.on_presented({pending_->started, pending_->drawn.value_or(now), now});
    pending_.reset();
    return presenter_.on_presented(now);
  }
  TimePoint next_look = now + poll_interval(now - pending_->started);
  if (pending_->paced && pending_->drawn)
    next_look = std::max(next_look, pacer_.earliest_completion(now));
  presenter_.wait_until(next_look);
}

}  // namespace stereoscope
