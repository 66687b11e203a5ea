#include "apps/viewer/frame_pacer.hpp"

#include <algorithm>

namespace stereoscope {
namespace {

using namespace std::chrono_literals;

constexpr Duration least_margin = 1ms;
constexpr Duration margin_per_miss = 1ms;
// Slow enough that probing the limit again costs well under one refresh in a thousand.
constexpr Duration margin_decay_per_frame = 250ns;
// How late a timer may wake without the frame being put off to the next refresh.
constexpr Duration wake_slack = 400us;

}  // namespace

FramePacer::FramePacer(Duration nominal_period) : meter_(nominal_period), margin_(least_margin) {}

Duration FramePacer::draw_budget() const {
  return std::min(*std::ranges::max_element(recent_work_) + margin_, meter_.period());
}

TimePoint FramePacer::target_refresh(TimePoint time) const {
  return meter_.refresh_after(time + draw_budget() - wake_slack);
}

TimePoint FramePacer::start_time(TimePoint now, std::optional<TimePoint> next_pair) const {
  switch (meter_.state()) {
    case RefreshMeter::State::probing: return meter_.next_probe_time();
    case RefreshMeter::State::ignored: return timer_due_;
    case RefreshMeter::State::locked: break;
  }
  // With no time to spare, any wait only costs a refresh.
  if (draw_budget() == meter_.period()) return now;
  const TimePoint deadline = target_refresh(now) - draw_budget();
  // Waiting pays only if it brings a newer pair.
  return next_pair && *next_pair < deadline ? deadline : now;
}

TimePoint FramePacer::earliest_completion(TimePoint now) const {
  if (meter_.state() != RefreshMeter::State::locked) return now;
  // Look a little early, or the meter could never learn that the refresh has moved forward.
  const Duration tolerance = meter_.period() / 16;
  return meter_.refresh_after(now - tolerance) - tolerance;
}

void FramePacer::on_presented(const FrameTimes& frame) {
  const Duration period = meter_.period();
  if (meter_.state() == RefreshMeter::State::locked) {
    if (frame.presented > target_refresh(frame.started) + period / 2) {
      ++missed_;
      margin_ = std::min(margin_ + margin_per_miss, period);
    } else {
      margin_ = std::max(margin_ - margin_decay_per_frame, least_margin);
    }
  }
  // Half a period of credit lets a camera at the same rate be drawn on arrival despite its jitter.
  timer_due_ = std::max(timer_due_, frame.started - period / 2) + period;
  if (probing()) timer_due_ = frame.started;
  recent_work_.at(frames_++ % recent_work_.size()) = frame.drawn - frame.started;
  meter_.on_swap_complete(frame.presented);
}

}  // namespace stereoscope
