#include <algorithm>
#include <nlohmann/json.hpp>

#include "apps/cli/calibrate_live.hpp"
#include "apps/cli/calibrate_output.hpp"
#include "apps/cli/commands.hpp"
#include "apps/cli/progress_bar.hpp"
#include "apps/cli/results.hpp"
#include "capture/calibrating.hpp"
#include "capture/capture_core.hpp"
#include "capture/stored_views.hpp"
#include "os/interrupt.hpp"

namespace stereoscope {
namespace {

FitResult calibrate_stored(CaptureCore& capture, const FitRequest& request, bool shows_progress,
                           const std::stop_token& stop) {
  BoardSearch search(request.board, capture.input().options().orientation);
  std::optional<ProgressBar> bar;
  if (shows_progress) bar.emplace(0);
  const auto show_search = [&](std::size_t done, std::size_t total) {
    if (bar) bar->show(done, total);
  };
  const auto show_fit = [&](double share) {
    if (bar) bar->show_share("fitting", share);
  };
  search_stored_pairs(capture, search, show_search, stop);
  FitResult result = calibrate(request, search.views(), show_fit, stop);
  const auto lacks_views = [](const health::Finding& finding) {
    return finding.code == health::Code::board_not_found ||
           finding.code == health::Code::too_few_views;
  };
  if (std::ranges::none_of(result.findings, lacks_views)) return result;
  if (const std::optional<health::Finding> other = search.other_board()) result.findings = {*other};
  return result;
}

void require_board_and_output(const Options& given) {
  if (given.board.empty())
    throw UsageError({.option = "board"},
                     "calibrate needs the board. Give --board, as chess:9x6:25mm");
  if (given.output.empty())
    throw UsageError({.option = "output"}, "calibrate needs somewhere to write. Give -o rig.yml");
}

StereoCapture open_uncalibrated(Options options, const LogCallback& log_to) {
  options.calibration = {};
  return StereoCapture(options, {.destination = Destination::none, .log = log_to});
}

struct SavedFit {
  FitResult result;
  std::vector<std::filesystem::path> files;
};

SavedFit fit_and_save(const StereoCapture& capture, Options options, bool shows_progress,
                      const std::stop_token& stop) {
  options.orientation = capture.options().orientation;  // A recording brings its own.
  const FitRequest request = fit_request(options, capture.core().source().info());
  check_fit_outputs(options, request.frames.size());
  SavedFit fit{calibrate_stored(capture.core(), request, shows_progress, stop)};
  fit.files = save_fit(fit.result, options);
  return fit;
}

}  // namespace

Json calibrate_result(const Options& given, const LogCallback& log_to,
                      const std::stop_token& stop) {
  require_board_and_output(given);
  const SavedFit fit = fit_and_save(open_uncalibrated(given, log_to), given, false, stop);
  return describe_verdict(fit.result, fit.files);
}

int run_calibrate(const Options& given, const std::stop_token& stop) {
  if (!given.print.empty()) {
    run_print(given);
    return 0;
  }
  require_board_and_output(given);
  if (is_calibrated_live(given)) return calibrate_live(given, stop);
  const StereoCapture capture = open_uncalibrated(given, {});
  const SavedFit fit = fit_and_save(capture, given, true, stop);
  const int status = print_verdict(fit.result, fit.files, given);
  start_exit_timeout();
  return status;
}

}  // namespace stereoscope
