#include <algorithm>

#include "apps/cli/calibrate_live.hpp"
#include "apps/cli/calibrate_output.hpp"
#include "apps/cli/commands.hpp"
#include "apps/cli/progress_bar.hpp"
#include "capture/calibrating.hpp"
#include "capture/capture_core.hpp"
#include "capture/stored_views.hpp"
#include "os/interrupt.hpp"

namespace stereoscope {
namespace {

FitResult calibrate_stored(CaptureCore& capture, const FitRequest& request,
                           const std::stop_token& stop) {
  BoardSearch search(request.board, capture.input().options().orientation);
  ProgressBar bar(0);
  search_stored_pairs(
      capture, search, [&](std::size_t done, std::size_t total) { bar.show(done, total); }, stop);
  FitResult result = calibrate(
      request, search.views(), [&](double share) { bar.show_share("fitting", share); }, stop);
  const auto lacks_views = [](const health::Finding& finding) {
    return finding.code == health::Code::board_not_found ||
           finding.code == health::Code::too_few_views;
  };
  if (std::ranges::none_of(result.findings, lacks_views)) return result;
  if (const std::optional<health::Finding> other = search.other_board()) result.findings = {*other};
  return result;
}

}  // namespace

int run_calibrate(const Options& given, const std::stop_token& stop) {
  if (!given.print.empty()) {
    run_print(given);
    return 0;
  }
  if (given.board.empty())
    throw UsageError({.option = "board"},
                     "calibrate needs the board. Give --board, as chess:9x6:25mm");
  if (given.output.empty())
    throw UsageError({.option = "output"}, "calibrate needs somewhere to write. Give -o rig.yml");
  if (is_calibrated_live(given)) return calibrate_live(given, stop);
  Options uncalibrated = given;
  uncalibrated.calibration = {};
  const StereoCapture capture(uncalibrated, {.destination = Destination::none});
  Options options = given;
  options.orientation = capture.options().orientation;  // A recording brings its own.
  const FitRequest request = fit_request(options, capture.core().source().info());
  check_fit_outputs(options, request.frames.size());
  const FitResult result = calibrate_stored(capture.core(), request, stop);
  const int status = print_verdict(result, save_fit(result, options), options);
  start_exit_timeout();
  return status;
}

}  // namespace stereoscope
