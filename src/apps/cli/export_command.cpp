#include <nlohmann/json.hpp>

#include "apps/cli/commands.hpp"
#include "apps/cli/progress_bar.hpp"
#include "apps/cli/run_report.hpp"
#include "apps/cli/saving.hpp"
#include "base/error.hpp"
#include "base/log.hpp"
#include "capture/capture_core.hpp"
#include "os/interrupt.hpp"
#include "sink/pair_sink.hpp"

namespace stereoscope {
namespace {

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

  std::size_t written = 0;
  GeometryLog geometry(capture.geometry());
  {
    ProgressBar progress(capture.pair_count());
    while (const std::optional<StereoPair> pair = capture.next(stop)) {
      geometry.note(*pair);
      sink->add(*pair);
      progress.show(++written);
    }
    sink->finish();
  }
  Json own{{"pairs_written", written}};
  own.update(geometry.json());
  own[kind.extensions.empty() ? "folder" : "file"] = options.output.string();
  report.write(own);
  check_all_saved(capture, written, stop);
  log::info("wrote {} {} {}{} to {}", written,
            capture.geometry().rectified ? "rectified" : "unrectified",
            capture.eyes() == max_eyes ? "pair" : "frame", written == 1 ? "" : "s",
            options.output.string());
  start_exit_timeout();
}

}  // namespace stereoscope
