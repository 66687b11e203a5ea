#include "view/status.hpp"

#include <fmt/core.h>

#include "core/text.hpp"

namespace stereoscope {

std::string describe_vsync(Vsync vsync, const RefreshMeter& meter) {
  std::string text = fmt::format("vsync {}", name_of(vsync));
  if (vsync == Vsync::off || meter.state() == RefreshMeter::State::probing) return text;
  return fmt::format("{}, {:.2f} Hz{}", text, 1000 / to_milliseconds(meter.period()),
                     meter.state() == RefreshMeter::State::ignored ? " by timer" : "");
}

std::string describe_timings(const SpanRecorder& spans) {
  const std::optional<Span>& newest = spans.latest(Stage::kernels, Lane::left);
  std::vector<std::string> parts;
  for (const Stage stage : all_values<Stage>()) {
    std::optional<Duration> longest;
    for (const Lane lane : all_values<Lane>()) {
      // A stage of an earlier mode keeps its last span.
      const std::optional<Span>& span = spans.latest(stage, lane);
      if (span && newest && span->pair + 1 >= newest->pair)
        longest = std::max(longest.value_or(Duration()), span->duration());
    }
    if (longest)
      parts.push_back(fmt::format("{} {:.2f}", name_of(stage), to_milliseconds(*longest)));
  }
  return parts.empty() ? "" : join(parts, ", ") + " ms";
}

std::string describe_exposure(const StereoPipeline& pipeline) {
  std::vector<std::string> parts;
  for (std::size_t eye = 0; eye < pipeline.eyes(); ++eye) {
    if (const std::optional<Histogram>& histogram = pipeline.histogram(eye)) {
      const std::size_t channel = histogram->channels() / 2;
      parts.push_back(fmt::format("{} mean {:.0f}, {:.1f}% clipped", eye_name(eye),
                                  histogram->mean(channel),
                                  100 * histogram->clipped_share(channel)));
    }
  }
  return join(parts, "; ");
}

std::string describe_cameras(FrameSource& source) {
  if (source.cameras() == nullptr) return {};
  std::string text = to_string(source.cameras()->states().front());
  const SourceCounters counters = source.counters();
  if (counters.skew) text += fmt::format(", skew {:+.2f} ms", counters.skew->latest);
  for (const auto& [cause, count] : counters.drops) {
    if (count > 0 && cause != "superseded") text += fmt::format(", {} {}", count, cause);
  }
  return text;
}

}  // namespace stereoscope
