#include "apps/viewer/vsync_probe.hpp"

#include <thread>

#include "apps/viewer/painter.hpp"
#include "apps/viewer/refresh_meter.hpp"
#include "apps/viewer/window.hpp"
#include "compute/gl/queue.hpp"

namespace stereoscope {

std::optional<bool> probe_vsync() {
  // A hidden window has no refresh to wait for.
  const Window window({160, 90}, Window::Visibility::shown);
  window.set_vsync(Vsync::on);
  gl::Queue queue;
  RefreshMeter meter(window.nominal_period());
  // A sleeping monitor lets through one swap a second.
  const TimePoint deadline = Clock::now() + std::chrono::seconds(3);
  while (meter.state() == RefreshMeter::State::probing) {
    if (Clock::now() > deadline) return std::nullopt;
    window.wait_events({});
    std::this_thread::sleep_until(meter.next_probe_time());
    window.swap();
    touch_back_buffer();
    queue.finish();
    meter.on_swap_complete(Clock::now());
  }
  return meter.state() == RefreshMeter::State::locked;
}

}  // namespace stereoscope
