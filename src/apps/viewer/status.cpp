#include "apps/viewer/status.hpp"

#include <fmt/format.h>

#include "apps/viewer/words.hpp"
#include "base/text.hpp"

namespace stereoscope {
namespace {

std::string describe_vsync(Vsync vsync, const RefreshMeter& meter) {
  std::string text(name_of(vsync));
  if (vsync == Vsync::off || meter.state() == RefreshMeter::State::probing) return text;
  return fmt::format("{}, {}{:.2f} Hz{}", text,
                     meter.state() == RefreshMeter::State::variable ? "up to " : "",
                     1000 / to_milliseconds(meter.period()),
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
      const bool lags = stage == Stage::swap || stage == Stage::age;
      if (span && newest && (lags || span->pair + 1 >= newest->pair))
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

std::vector<StatusPart> describe_recorder(const RecorderStatus& status) {
  std::vector<StatusPart> parts;
  const RecordingProgress& progress = status.progress;
  if (status.recording)
    parts.push_back(
        {"", fmt::format("REC {:.0f} s, {} MB", progress.seconds, progress.bytes / 1'000'000),
         true});
  if (status.recording && progress.gaps > 0)
    parts.push_back({"", fmt::format("{} pairs not recorded", progress.gaps), true});
  if (status.saving) parts.push_back({"", "saving", true});
  if (status.keeping)
    parts.push_back({"held in memory", fmt::format("{:.0f} s", status.seconds_held)});
  return parts;
}

StatusPart describe_alignment(const std::optional<health::Measurement>& measured) {
  if (!measured) return {"vertical error", "measuring"};
  if (!measured->alignment) return {"vertical error", "cannot tell", true};
  const double error = measured->alignment->error_px;
  return {"vertical error", fmt::format("{:.2f} px", error),
          error > health::most_vertical_error_px};
}

std::string describe_sources(const SourceLabels& labels) {
  std::vector<std::string> names = labels.names();
  for (std::string& name : names) {
    // A path's last two parts tell one eye's folder from the other's.
    const std::vector<std::string_view> parts = split(name, "/\\");
    // A colon marks a camera or an address, except after a drive's letter.
    if (parts.size() > 2 && name.find(':', 2) == std::string::npos)
      name = fmt::format("{}/{}", parts[parts.size() - 2], parts.back());
  }
  return join(names, ", ");
}

std::string describe_cameras(FrameSource& source, const SourceCounters& counters) {
  if (source.cameras() == nullptr) return {};
  std::string text = to_string(source.cameras()->states().front());
  if (counters.skew) text += fmt::format(", skew {:+.2f} ms", counters.skew->latest);
  if (counters.paired_by == "arrival") text += ", paired by arrival";
  for (const auto& [cause, count] : counters.drops) {
    if (count > 0 && cause != "superseded") text += fmt::format(", {} {}", count, cause);
  }
  return text;
}

}  // namespace

void Status::Rate::update(TimePoint now, std::uint64_t total) {
  if (total < count) *this = {};
  if (now - since < std::chrono::seconds(1)) return;
  hertz = 1000 * static_cast<double>(total - std::exchange(count, total)) /
          to_milliseconds(now - std::exchange(since, now));
}

bool Status::update(Controls& controls, const RefreshMeter& meter, const Warnings& warnings,
                    std::uint64_t shown) {
  const TimePoint now = Clock::now();
  if (now - updated_ < std::chrono::milliseconds(250)) return false;
  updated_ = now;
  FrameSource& source = controls.source();
  StereoPipeline& pipeline = controls.pipeline();
  const SourceCounters counters = source.counters();
  arrivals_.update(now, counters.delivered);
  shown_.update(now, shown);
  const std::string vsync = describe_vsync(controls.settings.vsync, meter);
  const RecorderStatus recorder = controls.recorder_status();
  line_ = describe_recorder(recorder);
  if (controls.settings.overlay) write_line(controls, counters, vsync);

  const std::optional<FramePair>& pair = pipeline.current_pair();
  std::vector<std::string> parts{"Stereoscope",
                                 describe_sources(controls.labels()),
                                 warnings[0].title,
                                 recorder.recording ? "RECORDING" : "",
                                 describe_mode(pipeline.mode()),
                                 pipeline.rectifying() ? "rectified" : "raw",
                                 std::string(name_of(controls.settings.presentation.layout)),
                                 controls.settings.presentation.swap_eyes ? "eyes swapped" : "",
                                 "vsync " + vsync,
                                 source.paused() && pair ? fmt::format("paused at {}", pair->index)
                                 : source.at_rest()      ? "still"
                                                         : fmt::format("{:.1f} fps", shown_.hertz),
                                 describe_cameras(source, counters),
                                 describe_timings(pipeline.spans()),
                                 describe_exposure(pipeline),
                                 "H for help"};
  if (controls.settings.alignment) {
    const StatusPart alignment = describe_alignment(controls.rig().measurement());
    parts.insert(parts.end() - 1, alignment.name + ' ' + alignment.value);
  }
  std::erase(parts, "");
  title_ = join(parts, " | ");
  return true;
}

void Status::write_line(Controls& controls, const SourceCounters& counters,
                        const std::string& vsync) {
  StereoPipeline& pipeline = controls.pipeline();
  const Presentation& view = controls.settings.presentation;
  const auto flag = [&](bool raised, std::string words) {
    if (raised) line_.push_back({"", std::move(words), true});
  };
  const bool playing = !controls.source().at_rest();
  flag(controls.source().paused(), "paused");
  flag(pipeline.mode().mosaic, "raw mosaic");
  flag(!pipeline.mode().mosaic && !pipeline.rectifying(),
       pipeline.calibrated() ? "not rectified" : "no calibration");
  if (pipeline.rectifying()) line_.push_back({"", "rectified"});
  flag(controls.rig().corrected(), controls.rig().doubted() ? "corrected, in doubt" : "corrected");
  if (controls.settings.alignment)
    line_.push_back(describe_alignment(controls.rig().measurement()));
  flag(view.swap_eyes, "eyes swapped");
  flag(view.zoom != 1, fmt::format("zoom {:.3g}\xC3\x97", view.zoom));
  std::uint64_t lost = 0;
  for (const auto& [cause, count] : counters.drops) lost += cause != "superseded" ? count : 0;
  flag(lost > 0, fmt::format("{} frame{} lost", lost, lost == 1 ? "" : "s"));
  if (playing && arrivals_.hertz > 0) {
    line_.push_back({"source", fmt::format("{:.1f} fps", arrivals_.hertz)});
    line_.push_back({"shown", fmt::format("{:.1f} fps", shown_.hertz)});
  }
  if (const std::optional<Span>& age = pipeline.spans().latest(Stage::age, Lane::display);
      age && playing)
    line_.push_back({"latency", fmt::format("{:.1f} ms", to_milliseconds(age->duration()))});
  if (counters.skew) line_.push_back({"skew", fmt::format("{:+.2f} ms", counters.skew->latest)});
  flag(counters.paired_by == "arrival", "paired by arrival");
  line_.push_back({"processed", describe_engine(pipeline.mode().engine)});
  line_.push_back({"vsync", vsync});
}

}  // namespace stereoscope
