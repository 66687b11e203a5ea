#include <nlohmann/json.hpp>

#include "apps/cli/commands.hpp"
#include "apps/cli/every_pair.hpp"
#include "apps/cli/progress_bar.hpp"
#include "apps/cli/run_report.hpp"
#include "apps/viewer/window.hpp"
#include "base/error.hpp"
#include "base/log.hpp"
#include "compute/cuda/device.hpp"
#include "sink/export_sink.hpp"
#include "sink/video_writer.hpp"

namespace stereoscope {
namespace {

/// A context only where the gl engine might be chosen; `auto` does without if there is no display.
std::unique_ptr<Window> context_for(const ModeRequest& mode) {
  const bool wanted =
      mode.engine ? mode.engine == EngineKind::gl : !cuda::device_status().problem.empty();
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

}  // namespace

void run_export(const Options& given, const std::stop_token& stop) {
  if (given.output.empty())
    throw UsageError("export needs somewhere to write. Give -o DIR or -o FILE.mp4");
  const Input input(given);
  const Options& options = input.options();
  FrameSource& source = input.source();
  PipelineSetup setup = input.pipeline_setup(input.calibration());
  const std::unique_ptr<Window> context = context_for(options.mode);
  const auto with_context = [&](PipelineSetup plain) {
    plain.has_gl_context = context != nullptr;
    return plain;
  };
  StereoPipeline pipeline(with_context(std::move(setup)), options.mode);
  RunReport report(options, pipeline);
  const bool video = is_video_name(options.output);
  const std::unique_ptr<ExportSink> sink =
      video ? make_video_sink(input, pipeline) : make_png_sink(input);

  const std::size_t total = input.pairs_to_come();
  std::optional<ProgressBar> progress(total);
  std::size_t written = 0;
  const auto save = [&](const FramePair& pair) {
    pipeline.process(pair);
    sink->add(pair, pipeline.read_all());
    pipeline.finish_pair();
    progress->show(++written);
  };
  const auto conclude = [&] {
    sink->finish();
    progress.reset();

    report.write(
        source, {{"pairs_written", written}, {video ? "file" : "folder", options.output.string()}});
    if (const std::uint64_t lost = source.counters().drops["superseded"]; lost > 0) {
      log::warn("{} pairs came faster than they could be saved, and are missing. Lower --fps.",
                lost);
    }
    if (stop.stop_requested() && total > 0)
      throw Error("interrupted after {} of {} pairs, which are in {}.", written, total,
                  options.output.string());
    log::info("wrote {} {} {}{} to {}", written,
              pipeline.mode().rectify ? "rectified" : "unrectified",
              pipeline.eyes() == max_eyes ? "pair" : "frame", written == 1 ? "" : "s",
              options.output.string());
  };
  while (!for_every_pair(source, pipeline.pool(), stop, save, conclude)) {
    pipeline.reshape(with_context(input.pipeline_setup(input.calibration())));
  }
}

}  // namespace stereoscope
