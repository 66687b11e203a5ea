#include <nlohmann/json.hpp>

#include "apps/cli/commands.hpp"
#include "apps/cli/geometry_output.hpp"
#include "apps/cli/progress_bar.hpp"
#include "apps/cli/run_report.hpp"
#include "apps/viewer/window.hpp"
#include "base/error.hpp"
#include "base/log.hpp"
#include "capture/capture_core.hpp"
#include "os/interrupt.hpp"
#include "sink/pair_sink.hpp"

namespace stereoscope {
namespace {

/// A context only where the gl engine might be chosen; `auto` does without if there is no display.
std::unique_ptr<Window> context_for(const ModeRequest& mode) {
  const bool wanted =
      mode.engine ? mode.engine == EngineKind::gl : !Machine::probe(false).cuda.problem.empty();
  try {
    std::unique_ptr<Window> window = wanted ? Window::hidden() : nullptr;
    // A window that is not needed would end the export when its display goes away.
    if (window && !mode.engine &&
        Machine::probe(true).candidates(mode).front().engine != EngineKind::gl)
      window.reset();
    return window;
  } catch (const Error& failure) {
    log::write(log::Level::debug, failure.what());
    return nullptr;
  }
}

/// Those given, with the limit that the kind of output sets.
Options options_for(const SinkKind& kind, Options options) {
  if (!kind.extensions.empty() && options.picture_format != PictureFormat::png)
    log::warn("--picture-format is for a folder. A file's name gives its format");
  if (!kind.holds_one_pair) return options;
  if (options.frames > 1)
    throw UsageError({.option = "frames"}, "a still holds one pair. Export a folder or a video");
  options.frames = 1;
  return options;
}

}  // namespace

void run_export(const Options& given, const std::stop_token& stop) {
  if (given.output.empty())
    throw UsageError("export needs somewhere to write. Give -o DIR or -o FILE.mp4");
  const SinkKind& kind = sink_kind_for(given.output);
  std::unique_ptr<Window> context;
  StereoCapture capture(std::make_unique<CaptureCore>(
      options_for(kind, given), CaptureSetup{.most_held = most_pairs_in_a_sink + 1}));
  const Options options = capture.options();
  if (capture.eyes() < max_eyes && options.view.presentation.layout != Layout::side_by_side)
    log::warn("--layout has no effect on one eye. Give a second source or --split");
  context = context_for(options.mode);
  capture.core().prepare(context != nullptr);
  FrameSource& source = capture.core().source();
  RunReport report(options, capture);
  const std::unique_ptr<PairSink> sink =
      kind.open({options, source.info(), source.cameras() != nullptr, capture.picture_size()});

  const std::size_t total = capture.pair_count();
  std::size_t written = 0;
  StereoGeometry geometry = capture.geometry();
  Json own{{"pairs_written", 0},
           {"geometry", describe_geometry(geometry)},
           {"geometry_changes", Json::array()}};
  {
    ProgressBar progress(total);
    while (const std::optional<StereoPair> pair = capture.next(stop)) {
      if (std::exchange(geometry, pair->geometry) != pair->geometry) {
        if (written == 0) {
          own["geometry"] = describe_geometry(geometry);
        } else {
          log::info("the geometry changes at pair {}", pair->index);
          own["geometry_changes"].push_back(
              {{"index", pair->index}, {"geometry", describe_geometry(geometry)}});
        }
      }
      sink->add(*pair);
      progress.show(++written);
    }
    sink->finish();
  }
  own["pairs_written"] = written;
  own[kind.extensions.empty() ? "folder" : "file"] = options.output.string();
  report.write(own);
  if (const std::uint64_t lost = source.counters().drops["superseded"]; lost > 0)
    log::warn("{} pairs came faster than they could be saved, and are missing. Lower --fps.", lost);
  if (stop.stop_requested() && total > 0)
    throw Error("interrupted after {} of {} pairs, which are in {}.", written, total,
                options.output.string());
  log::info("wrote {} {} {}{} to {}", written,
            capture.geometry().rectified ? "rectified" : "unrectified",
            capture.eyes() == max_eyes ? "pair" : "frame", written == 1 ? "" : "s",
            options.output.string());
  start_exit_timeout();
}

}  // namespace stereoscope
