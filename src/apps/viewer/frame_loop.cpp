#include "apps/viewer/frame_loop.hpp"

#include <algorithm>

namespace stereoscope {
namespace {

using namespace std::chrono_literals;

constexpr Duration idle_wait = 100ms;
constexpr Duration longest_silence = 300ms;
constexpr int most_reports_without_a_time = 8;

/// Drivers spin a core while they wait for a fence, so we look and sleep instead: often at first,
/// and seldom once the window seems to be hidden.
Duration poll_interval(Duration waited) {
  return waited > 100ms ? 10ms : std::clamp<Duration>(waited / 16, 100us, 300us);
}

}  // namespace

FrameLoop::FrameLoop(Presenter& presenter, PresentClock* clock, Duration nominal_period)
    : presenter_(presenter),
      clock_(clock),
      clock_answers_(clock != nullptr),
      by_clock_(nominal_period, 2),
      by_fence_(nominal_period, 1) {}

void FrameLoop::restart(Duration nominal_period, bool paced) {
  by_clock_ = FramePacer(nominal_period, 2);
  by_fence_ = FramePacer(nominal_period, 1);
  paced_ = paced;
  for (InFlight& frame : in_flight_) frame.paced = false;
}

void FrameLoop::step() {
  if (swapping_) return watch_swap();
  take_reports();
  const TimePoint now = presenter_.now();
  const std::optional<TimePoint> start = start_time(now);
  if (!start || *start > now)
    return presenter_.wait_until(
        std::min(start.value_or(now + idle_wait), next_look_for_report(now)));
  in_flight_.push_back({presenter_.submit(), now, std::nullopt, paced_});
  swapping_ = true;
}

std::optional<TimePoint> FrameLoop::start_time(TimePoint now) {
  if (!presenter_.has_news() && !(paced_ && pacer().probing())) return std::nullopt;
  if (!paced_) return now;
  if (in_flight_.size() > (pacer().overlaps() ? 1U : 0U)) return std::nullopt;
  return pacer().start_time(
      now, presenter_.next_pair_due(),
      in_flight_.empty() ? std::nullopt : std::optional(in_flight_.front().started));
}

TimePoint FrameLoop::next_look_for_report(TimePoint now) const {
  if (in_flight_.empty()) return TimePoint::max();
  // A report has its own time, so a late look costs no accuracy.
  const InFlight& oldest = in_flight_.front();
  return std::max(now + 3 * poll_interval(now - oldest.started),
                  pacer().earliest_completion(*oldest.drawn));
}

void FrameLoop::watch_swap() {
  InFlight& frame = in_flight_.back();
  const bool complete = presenter_.swap_complete();
  if (!frame.drawn) frame.drawn = presenter_.drawn_time();
  const TimePoint now = presenter_.now();
  if (complete) {
    swapping_ = false;
    if (!frame.drawn) frame.drawn = now;
    if (clock_ != nullptr) clock_->after_fence(*frame.drawn);
    if (!clock_answers_) present({frame.submitted.swap, now});
    return presenter_.on_swap_complete();
  }
  TimePoint next_look = now + poll_interval(now - frame.started);
  // Beside a clock, the fence may pass well before the refresh.
  if (frame.paced && frame.drawn && !clock_answers_)
    next_look = std::max(next_look, pacer().earliest_completion(now));
  presenter_.wait_until(next_look);
}

void FrameLoop::take_reports() {
  if (clock_ == nullptr) return;
  while (std::optional<PresentReport> report = clock_->next_report()) {
    // A display announces its next refresh at the most.
    if (report->time > presenter_.now() + 50ms) report->time.reset();
    // Unpaced, most frames are replaced before they are shown.
    reports_without_a_time_ = report->time || !paced_ ? 0 : reports_without_a_time_ + 1;
    clock_answers_ = clock_answers_ || report->time;
    present(*report);
  }
  if (reports_without_a_time_ < most_reports_without_a_time &&
      (in_flight_.empty() || presenter_.now() - *in_flight_.front().drawn < longest_silence))
    return;
  in_flight_.clear();
  clock_answers_ = false;
  reports_without_a_time_ = 0;
}

void FrameLoop::await_reports() {
  if (swapping_) return;
  for (take_reports(); !in_flight_.empty(); take_reports())
    presenter_.wait_until(next_look_for_report(presenter_.now()));
}

void FrameLoop::present(const PresentReport& report) {
  for (; !in_flight_.empty() && in_flight_.front().submitted.swap <= report.swap;
       in_flight_.pop_front()) {
    const InFlight& frame = in_flight_.front();
    if (frame.submitted.swap != report.swap || !report.time) continue;
    if (frame.paced) {
      (clock_answers_ ? by_clock_ : by_fence_)
          .on_presented({frame.started, *frame.drawn, *report.time, report.period});
    }
    presenter_.on_presented(frame.submitted, *report.time);
  }
}

}  // namespace stereoscope
