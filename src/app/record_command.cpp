#include <nlohmann/json.hpp>

#include "app/commands.hpp"
#include "app/every_pair.hpp"
#include "app/input.hpp"
#include "app/output.hpp"
#include "app/progress_bar.hpp"
#include "core/error.hpp"
#include "core/log.hpp"
#include "recording/recorder.hpp"

namespace stereoscope {

void run_record(const Options& options, const std::stop_token& stop) {
  if (options.output.empty()) throw UsageError("record needs a file to write. Give -o FILE.mcap");
  const Input input(options);
  FrameSource& source = input.source();
  Recorder& recorder = input.recorder();
  const std::size_t total = input.pairs_to_come();
  std::optional<ProgressBar> progress(total);
  std::size_t seen = 0;
  const auto watch = [&](const FramePair& /*pair*/) {
    if (const std::string failure = recorder.status().take.failure; !failure.empty())
      throw Error("{}", failure);
    progress->show(++seen);
  };
  const auto conclude = [&] {
    progress.reset();
    if (options.recording.keep_seconds > 0)
      recorder.start_with_recent(options.output, if_taken(options));
    recorder.finish();
    const TakeProgress take = recorder.status().take;
    if (take.pairs == 0)
      throw Error("{}. Check the source with `stereoscope view`.", to_string(take));
    if (stop.stop_requested() && total > 0)
      log::warn("interrupted after {} of {} pairs", seen, total);
    if (!options.json) return;
    auto drops = source.counters().drops;
    drops.erase("superseded");
    print(to_text({{"file", take.path.string()},
                   {"pairs_written", take.pairs},
                   {"bytes", take.bytes},
                   {"seconds", rounded(take.seconds, 3)},
                   {"compression", name_of(options.recording.compression)},
                   {"unrecorded", take.gaps},
                   {"drops", drops}}));
  };

  // The recorder stores the calibration that was last loaded, and a wrong one should fail now.
  static_cast<void>(input.calibration());
  for (bool concluded = false; !concluded;) {
    const SourceInfo info = source.info();
    FramePool pool(info.buffer_bytes, info.buffers);
    concluded = for_every_pair(source, pool, stop, watch, conclude);
    if (!concluded) static_cast<void>(input.calibration_if_it_fits());
  }
}

}  // namespace stereoscope
