#include <nlohmann/json.hpp>

#include "apps/cli/commands.hpp"
#include "apps/cli/every_pair.hpp"
#include "apps/cli/output.hpp"
#include "apps/cli/progress_bar.hpp"
#include "base/error.hpp"
#include "base/log.hpp"
#include "capture/input.hpp"
#include "sink/recorder.hpp"

namespace stereoscope {

void run_record(const Options& options, const std::stop_token& stop) {
  if (options.output.empty()) throw UsageError("record needs a file to write. Give -o FILE.mcap");
  const Input input(options);
  FrameSource& source = input.source();
  Recorder& recorder = input.recorder();
  const std::size_t total = options.recording.duration ? 0 : input.pairs_to_come();
  std::optional<ProgressBar> progress(total);
  std::size_t seen = 0;
  const auto watch = [&](const FramePair& /*pair*/) {
    if (const std::string failure = recorder.status().progress.failure; !failure.empty())
      throw Error("{}", failure);
    progress->show(++seen);
  };
  bool finishing = false;
  const auto finish = [&] {
    if (std::exchange(finishing, true)) return;
    if (options.recording.keep_seconds > 0)
      recorder.start_with_recent(options.output, if_exists(options));
    progress.reset();
    recorder.finish();
  };
  const auto conclude = [&] {
    finish();
    const RecordingProgress progress = recorder.status().progress;
    if (progress.pairs == 0)
      throw Error("{}. Check the source with `stereoscope view`.", to_string(progress));
    if (stop.stop_requested() && total > 0)
      log::warn("interrupted after {} of {} pairs", seen, total);
    if (!options.json) return;
    SourceCounters counters = source.counters();
    counters.drops.erase("superseded");
    Json report{{"file", progress.path.string()},
                {"pairs_written", progress.pairs},
                {"bytes", progress.bytes},
                {"seconds", rounded(progress.seconds, 3)},
                {"compression", name_of(options.recording.compression)},
                {"unrecorded", progress.gaps},
                {"drops", counters.drops}};
    if (!counters.paired_by.empty()) report["paired_by"] = counters.paired_by;
    print(to_text(report));
  };

  std::stop_source end;
  const auto request_end = [&end] { end.request_stop(); };
  const std::stop_callback on_interrupt(stop, request_end);
  const std::stop_callback on_time(input.time_is_up(), request_end);

  // The recorder stores the calibration that was last loaded, and a wrong one should fail now.
  static_cast<void>(input.calibration());
  try {
    for (bool concluded = false; !concluded;) {
      const SourceInfo info = source.info();
      FramePool pool(info.buffer_bytes, info.buffers);
      concluded = for_every_pair(source, pool, end.get_token(), watch, conclude);
      if (!concluded) static_cast<void>(input.calibration_if_it_fits());
    }
  } catch (const Error&) {
    // What came before a failure is what a flight recorder is for.
    if (options.recording.keep_seconds > 0) finish();
    throw;
  }
}

}  // namespace stereoscope
