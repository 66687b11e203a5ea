#include "apps/cli/commands.hpp"
#include "apps/cli/match_tally.hpp"
#include "apps/cli/progress_bar.hpp"
#include "apps/cli/run_report.hpp"
#include "apps/cli/saving.hpp"
#include "base/error.hpp"
#include "base/log.hpp"
#include "base/text.hpp"
#include "os/interrupt.hpp"
#include "os/new_file.hpp"
#include "sink/depth_sink.hpp"
#include "sink/input_guard.hpp"

namespace stereoscope {
namespace {

void tell_of_assumptions(const Options& options, const StereoGeometry& geometry) {
  if (!geometry.rectified) log::info("there is no calibration, so the pair is taken as rectified");
  if (options.write.empty() && geometry.q && !geometry.metres_per_unit)
    log::info(
        "the calibration does not give its unit of length, so only disparity is written. For "
        "depth, give --unit m or --unit mm.");
}

}  // namespace

void run_depth(const Options& given, const std::stop_token& stop) {
  if (given.output.empty()) throw UsageError("depth needs somewhere to write. Give -o DIR");
  std::unique_ptr<Window> context;
  StereoCapture capture(std::make_unique<CaptureCore>(
      given, CaptureSetup{.most_held = most_pairs_in_a_sink + 1, .depth = DepthOutput::disparity}));
  const Options options = capture.options();
  // Without CUDA the CPU matches, and OpenGL's pictures would have to be read back for it.
  if (options.mode.engine) context = context_for(options.mode);
  CaptureCore& core = capture.core();
  core.hooks.deep_pictures = true;
  core.prepare(context != nullptr);
  const std::vector<DepthFile> files =
      depth_files_for(options, core.geometry(), core.picture_size(0));
  tell_of_assumptions(options, core.geometry());
  const RunReport report(options, capture);
  const std::unique_ptr<PairSink> sink = open_depth_sink(
      {options, core.source().info(), core.source().cameras() != nullptr, capture.picture_size()});
  const std::filesystem::path geometry_file = options.output / "geometry.json";
  refuse_if_input(options, {geometry_file});
  check_new_file(geometry_file, if_exists(options.overwrite));

  std::size_t written = 0;
  GeometryLog geometry(capture.geometry());
  MatchTally tally;
  {
    ProgressBar progress(capture.pair_count());
    while (const std::optional<StereoPair> pair = capture.next(stop)) {
      sink->add(*pair);
      if (geometry.note(*pair)) write_file(geometry_file, to_text(geometry.json()));
      tally.add(*pair);
      progress.show(++written);
    }
    sink->finish();
  }
  std::vector<std::string> names;
  for (const DepthFile file : files) names.emplace_back(name_of(file));
  Json own{{"pairs_written", written}, {"folder", options.output.string()}, {"write", names}};
  own.update(tally.json());
  own.update(geometry.json());
  report.write(own);
  check_all_saved(capture, written, stop);
  tally.judge(options.matching.fill);
  log::info("wrote the {} of {} pair{} to {}", join(names, " and "), written,
            written == 1 ? "" : "s", options.output.string());
  start_exit_timeout();
}

}  // namespace stereoscope
