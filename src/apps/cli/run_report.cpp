#include "apps/cli/run_report.hpp"

#include <nlohmann/json.hpp>

#include "os/files.hpp"
#include "os/new_file.hpp"
#include "sink/input_guard.hpp"
#include "source/replay/replay.hpp"

namespace stereoscope {
namespace {

Json describe_stages(const SpanRecorder& spans) {
  Json stages = Json::object();
  for (const Stage stage : all_values<Stage>()) {
    for (const Lane lane : all_values<Lane>()) {
      const Distribution& times = spans.distribution(stage, lane);
      if (times.count() == 0) continue;
      stages[std::string(name_of(stage))][std::string(name_of(lane))] = {
          {"count", times.count()},
          {"p50_ms", rounded(times.percentile_ms(0.5), 4)},
          {"p99_ms", rounded(times.percentile_ms(0.99), 4)},
          {"max_ms", rounded(times.max_ms(), 4)}};
    }
  }
  return stages;
}

}  // namespace

RunReport::RunReport(const Options& options, const StereoCapture& capture)
    : options_(options), capture_(capture.core()) {
  const std::vector outputs{options.stats, options.trace, options.screenshot};
  refuse_if_input(options, outputs);
  for (const std::filesystem::path& path : outputs) {
    if (!path.empty()) check_new_file(path, IfExists::replace);
  }
  if (!options.trace.empty())
    capture_.pipeline().spans().listen([this](const Span& span) { trace_.add(span); });
}

void RunReport::write(const Json& extra) const {
  FrameSource& source = capture_.source();
  const SourceCounters counters = source.counters();
  const Mode& mode = capture_.pipeline().mode();
  const bool windowed = capture_.setup().destination == Destination::textures;
  Json report{{"engine", name_of(mode.engine)},
              {"interop", windowed ? interop_name(mode) : "none"},
              {"demosaic", name_of(mode.demosaic)},
              {"rectified", mode.rectify},
              {"seconds", rounded(to_milliseconds(Clock::now() - started_) / 1000, 3)},
              {"pairs_delivered", counters.delivered}};
  report.update(extra);
  report["drops"] = counters.drops;
  if (const std::optional<Skew>& skew = counters.skew) {
    report["skew"] = {{"p50_ms", rounded(skew->p50, 4)},
                      {"p99_ms", rounded(skew->p99, 4)},
                      {"max_ms", rounded(skew->max, 4)}};
  }
  if (!counters.paired_by.empty()) report["paired_by"] = counters.paired_by;
  if (source.cameras() != nullptr)
    report.update(
        {{"reopenings", counters.reopenings}, {"cameras", describe_cameras(*source.cameras())}});
  report["stages"] = describe_stages(capture_.pipeline().spans());
  if (!options_.stats.empty()) write_file(options_.stats, to_text(report));
  if (!options_.trace.empty()) write_file(options_.trace, trace_.to_json());
  if (options_.json) print(to_text(report));
}

Json describe_recording(const Replay& replay) {
  const ReplayFacts& facts = replay.facts();
  Json json{{"version", facts.version ? Json(*facts.version) : Json()},
            {"topics", facts.topics},
            {"seconds", rounded(to_milliseconds(facts.length) / 1000, 3)},
            {"options", replay.setup().options},
            {"unrecorded", facts.unrecorded},
            {"lost", facts.lost},
            {"drops", facts.last.drops}};
  if (!facts.last.cameras.empty()) json["cameras"] = Json::parse(facts.last.cameras);
  return json;
}

}  // namespace stereoscope
