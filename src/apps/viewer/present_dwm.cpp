#include "apps/viewer/present_dwm.hpp"

#include <cmath>

namespace stereoscope {

std::optional<RefreshClock::Refreshes> DwmClock::refreshes_around(TimePoint now,
                                                                  std::uint64_t /*swap*/) {
  const std::optional<Timing> timing = system_.vsync() ? system_.timing() : std::nullopt;
  if (!timing) return std::nullopt;
  const double period_ms = to_milliseconds(timing->period);
  // Windows rounds 59.94 Hz down to 59.
  if (std::abs(1000 / period_ms - 1000 / to_milliseconds(system_.monitor_period())) > 1.1)
    return std::nullopt;
  // An idle compositor does not bring its last refresh up to date.
  const double periods = std::floor(to_milliseconds(now - timing->refresh) / period_ms);
  const TimePoint last = timing->refresh + from_milliseconds(periods * period_ms);
  return Refreshes{last, last + timing->period, timing->period};
}

}  // namespace stereoscope
