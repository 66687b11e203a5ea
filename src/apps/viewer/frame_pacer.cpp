#include "apps/viewer/frame_pacer.hpp"

#include <algorithm>
#include <utility>

namespace stereoscope {
namespace {

using namespace std::chrono_literals;

constexpr Duration least_margin = 1ms;
constexpr Duration margin_per_miss = 1ms;
// Times the frames since the last miss. One miss's margin goes in 2,000 frames, so that finding the
// limit again costs few refreshes, and a whole refresh's in 8,000.
constexpr std::chrono::duration<double, std::nano> margin_decay(0.5);
// How late a timer may wake without the frame being put off to the next refresh.
constexpr Duration wake_slack = 400us;
// A hidden window's frames are shown once a second, or when it comes back.
constexpr Duration hidden_delay = 250ms;

}  // namespace

FramePacer::FramePacer(Duration nominal_period, int most_in_flight)
    : meter_(nominal_period), most_in_flight_(most_in_flight), margin_(least_margin) {}

Duration FramePacer::longest_work() const { return std::ranges::max(recent_work_); }

Duration FramePacer::draw_budget() const {
  return std::min(longest_work() + margin_, longest_budget());
}

TimePoint FramePacer::target_refresh(TimePoint time, TimePoint taken) const {
  const TimePoint refresh = meter_.refresh_after(time + draw_budget() - wake_slack);
  return refresh < taken + meter_.period() / 2 || meter_.state() == RefreshMeter::State::variable
             ? std::max(refresh, taken + meter_.period())
             : refresh;
}

bool FramePacer::overlaps() const {
  if (most_in_flight_ == 1 || probing()) return false;
  return meter_.has_refresh() ? draw_budget() > meter_.period()
                              : longest_work() > meter_.period() / 2;
}

TimePoint FramePacer::start_time(TimePoint now, std::optional<TimePoint> next_pair,
                                 std::optional<TimePoint> in_flight) const {
  if (probing()) return meter_.next_probe_time();
  if (!meter_.has_refresh()) return timer_due_;
  // With no time to spare, any wait only costs a refresh.
  if (draw_budget() == longest_budget() || longest_work() + least_margin >= meter_.period())
    return now;
  const TimePoint taken = in_flight ? target_refresh(*in_flight, last_presented_) : last_presented_;
  const TimePoint deadline = target_refresh(now, taken) - draw_budget();
  // Waiting pays only if it brings a newer pair. It also keeps a frame from replacing the last.
  return in_flight || (next_pair && *next_pair < deadline) ? deadline : now;
}

TimePoint FramePacer::earliest_completion(TimePoint time) const {
  if (!meter_.has_refresh()) return time;
  // Look a little early, or the meter could never learn that the refresh has moved forward.
  const Duration tolerance = meter_.period() / 16;
  return meter_.refresh_after(time - tolerance) - tolerance;
}

void FramePacer::adjust_margin(const FrameTimes& frame) {
  const Duration period = meter_.period();
  const Duration late = frame.presented - target_refresh(frame.started, last_presented_);
  if (late <= period / 2) {
    const auto decay = std::chrono::duration_cast<Duration>(++frames_since_miss_ * margin_decay);
    margin_ = std::max(margin_ - decay, least_margin);
    return;
  }
  ++missed_;
  // No margin would have saved a frame that was held up for this long.
  if (late > 3 * period) return;
  margin_ = std::min(margin_ + margin_per_miss, longest_budget());
  frames_since_miss_ = 0;
}

void FramePacer::on_presented(const FrameTimes& frame) {
  const Duration period = meter_.period();
  const Duration work = frame.drawn - frame.started;
  const bool was_hidden = std::exchange(hidden_, frame.presented - frame.drawn > hidden_delay);
  if (meter_.has_refresh()) adjust_margin(frame);
  // Half a period of credit lets a camera at the same rate be drawn on arrival despite its jitter.
  timer_due_ = std::max(timer_due_, frame.started - period / 2) + period;
  if (probing()) timer_due_ = frame.started;
  recent_work_.at(frames_++ % recent_work_.size()) = work;
  last_presented_ = frame.presented;
  if (was_hidden && !hidden_) {
    // What was measured meanwhile says nothing of the display.
    recent_work_.fill(work);
    if (!meter_.has_refresh()) meter_.probe_again();
  }
  meter_.on_shown(frame.presented, frame.period);
}

}  // namespace stereoscope
