#include <nlohmann/json.hpp>

#include "apps/cli/commands.hpp"
#include "apps/cli/output.hpp"
#include "apps/cli/progress_bar.hpp"
#include "base/error.hpp"
#include "base/log.hpp"
#include "capture/capture_core.hpp"
#include "os/interrupt.hpp"
#include "sink/recorder.hpp"

namespace stereoscope {

void run_record(const Options& given, const std::stop_token& stop) {
  if (given.output.empty()) throw UsageError("record needs a file to write. Give -o FILE.mcap");
  Options options = given;
  options.recording.file = given.output;
  StereoCapture capture(options, {.destination = Destination::none, .survive_misfit = true});
  const Input& input = capture.core().input();
  const std::size_t total = capture.pair_count();
  std::size_t seen = 0;
  try {
    ProgressBar progress(total);
    while (capture.next(stop)) progress.show(++seen);
  } catch (const Error&) {
    // What came before a failure is what a flight recorder is for.
    if (options.recording.keep_seconds > 0) capture.finish_recording();
    throw;
  }
  capture.finish_recording();
  const RecordingProgress written = input.recorder().status().progress;
  if (written.pairs == 0)
    throw Error("{}. Check the source with `stereoscope view`.", to_string(written));
  if (stop.stop_requested() && total > 0)
    log::warn("interrupted after {} of {} pairs", seen, total);
  if (options.json) {
    SourceCounters counters = input.source().counters();
    counters.drops.erase("superseded");
    Json report{{"file", written.path.string()},
                {"pairs_written", written.pairs},
                {"bytes", written.bytes},
                {"seconds", rounded(written.seconds, 3)},
                {"compression", name_of(options.recording.compression)},
                {"unrecorded", written.gaps},
                {"drops", counters.drops}};
    if (!counters.paired_by.empty()) report["paired_by"] = counters.paired_by;
    print(to_text(report));
  }
  start_exit_timeout();
}

}  // namespace stereoscope
