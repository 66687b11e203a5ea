#include "apps/viewer/present_dwm.hpp"

#include <cmath>

namespace stereoscope {

void DwmClock::after_fence(TimePoint drawn) {
  ++fences_;
  const TimePoint now = system_.now();
  report_ = {swap_, now};
  const std::optional<Timing> timing = system_.vsync() ? system_.timing() : std::nullopt;
  if (!timing) return;
  const double period_ms = to_milliseconds(timing->period);
  // Windows rounds 59.94 Hz down to 59.
  if (std::abs(1000 / period_ms - 1000 / to_milliseconds(system_.monitor_period())) > 1.1) return;
  // An idle compositor does not bring its last refresh up to date.
  const double periods = std::floor(to_milliseconds(now - timing->refresh) / period_ms);
  const TimePoint last = timing->refresh + from_milliseconds(periods * period_ms);
  ++answers_;
  // With no refresh since drawing ended, the fence has passed ahead of the flip.
  report_ = {swap_, last >= drawn ? last : last + timing->period, timing->period};
}

}  // namespace stereoscope
