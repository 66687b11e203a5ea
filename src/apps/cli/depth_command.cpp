#include <algorithm>
#include <numeric>

#include "apps/cli/commands.hpp"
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

/// What a run has matched.
class MatchTally {
 public:
  void add(const StereoPair& pair) {
    const DepthMaps& maps = pair.depth;
    const std::size_t area = pair.left.size.area();
    matched_ += area - std::count(maps.confidence, maps.confidence + area, 0);
    confidence_ += std::accumulate(maps.confidence, maps.confidence + area, std::size_t{0});
    pixels_ += area;
    least_ = std::min(least_, maps.least_disparity);
    most_ = std::max(most_, maps.least_disparity + maps.disparities - 1);
  }

  [[nodiscard]] Json json() const {
    if (pixels_ == 0) return {{"matched_share", nullptr}, {"disparities", nullptr}};
    return {{"matched_share", rounded(share(), 4)},
            {"disparities", {{"least", least_}, {"most", most_}}}};
  }

  /// Pictures that do not line up leave few matches, which are weak and wrong. A small thing on a
  /// plain ground leaves few too, but strong ones.
  void judge(bool filled) const {
    constexpr double least_share = 0.3;
    constexpr std::size_t least_mean_confidence = 120;
    if (pixels_ == 0 || share() >= least_share) return;
    const std::string few = fmt::format("only {:.0f}% of the pixels matched", 100 * share());
    constexpr std::string_view remedy =
        "The pair may be dark, not rectified, or have its eyes exchanged: run `stereoscope check` "
        "on it.";
    if (confidence_ < least_mean_confidence * matched_ || (filled && matched_ == 0))
      throw Error({ErrorKind::input}, "{}, too weakly to trust the files. {}", few, remedy);
    log::warn("{}{}. {}", few, filled ? ", and --fill has guessed the rest" : "", remedy);
  }

 private:
  [[nodiscard]] double share() const {
    return static_cast<double>(matched_) / static_cast<double>(pixels_);
  }

  std::size_t matched_ = 0;
  std::size_t confidence_ = 0;
  std::size_t pixels_ = 0;
  int least_ = std::numeric_limits<int>::max();
  int most_ = std::numeric_limits<int>::min();
};

void tell_of_assumptions(const Options& options, const StereoGeometry& geometry) {
  if (!geometry.rectified) log::info("there is no calibration, so the pair is taken as rectified");
  if (options.write.empty() && geometry.q && !geometry.metres_per_unit)
    log::info("the baseline's unit is not known, so only disparity is written. Give --unit.");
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
