#include "apps/viewer/vsync_probe.hpp"

#include "apps/viewer/painter.hpp"
#include "apps/viewer/present_clock.hpp"
#include "apps/viewer/refresh_meter.hpp"
#include "apps/viewer/window.hpp"
#include "compute/gl/queue.hpp"
#include "os/sleep.hpp"

namespace stereoscope {

std::optional<bool> probe_vsync() {
  // A hidden window has no refresh to wait for.
  const Window window({160, 90}, Window::Visibility::shown);
  window.set_vsync(Vsync::on);
  gl::Queue queue;
  std::unique_ptr<PresentClock> clock = open_present_clock(window);
  int unanswered = 0;
  RefreshMeter meter(window.nominal_period());
  // A sleeping monitor lets through one swap a second.
  const TimePoint deadline = Clock::now() + std::chrono::seconds(3);
  for (std::uint64_t swap = 1; meter.state() == RefreshMeter::State::probing; ++swap) {
    if (Clock::now() > deadline) return std::nullopt;
    window.wait_events({});
    sleep_until(meter.next_probe_time());
    if (clock != nullptr) clock->before_swap(swap);
    const TimePoint drawn = Clock::now();
    window.swap();
    touch_back_buffer();
    queue.finish();
    if (clock != nullptr) clock->after_fence(drawn);
    std::optional<PresentReport> report;
    const TimePoint patience = Clock::now() + std::chrono::milliseconds(300);
    while (clock != nullptr && !(report = clock->next_report()) && Clock::now() < patience)
      window.wait_events(std::chrono::microseconds(500));
    if (report && report->time) {
      meter.on_shown(*report->time, report->period);
    } else if (clock == nullptr) {
      meter.on_shown(Clock::now());
    } else if (++unanswered == 3) {
      clock.reset();
      meter.probe_again();
    }
  }
  return meter.has_refresh();
}

}  // namespace stereoscope
