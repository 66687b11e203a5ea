#include "apps/cli/calibrate_live.hpp"

#include "apps/cli/calibrate_output.hpp"
#include "apps/cli/view_session.hpp"
#include "apps/viewer/calibration_task.hpp"
#include "base/log.hpp"
#include "capture/calibrating.hpp"
#include "capture/open_source.hpp"
#include "os/interrupt.hpp"
#include "os/system.hpp"
#include "source/stored/demo.hpp"

namespace stereoscope {
namespace {

FitRequest checked_request(const Options& options, const CaptureCore& capture) {
  FitRequest request = fit_request(options, capture.source().info());
  check_fit_outputs(options, request.frames.size());
  return request;
}

/// A source that ends by itself is fitted. A user who quits keeps the views.
int end_session(CalibrationSession& session, const CaptureCore& capture, const Options& options,
                const std::stop_token& stop) {
  const bool has_views = session.state().views > 0;
  if (has_views && !session.state().done && !stop.stop_requested() && capture.finished())
    session.fit({}, stop);
  const std::string repeat = fmt::format("stereoscope calibrate '{}' --board '{}' -o FILE",
                                         session.views_folder().string(), options.board);
  const SessionState& outcome = session.outcome();
  // A refusal says nothing of views that came after it.
  if (!outcome.result || (outcome.files.empty() && outcome.result->views_given != outcome.views)) {
    if (!has_views) throw Error("no view was taken, so there is no calibration.");
    throw Error("stopped before the calibration was done. To fit the views so far: {}", repeat);
  }
  if (has_views) log::info("to repeat the fit: {}", repeat);
  const int status = print_verdict(*outcome.result, outcome.files, options);
  start_exit_timeout();
  return status;
}

int calibrate_in_window(const Options& given, Options shown, const std::stop_token& stop) {
  shown.mode.rectify = false;
  shown.json = false;  // The verdict is the only result.
  ViewSession view(shown);
  CalibrationSession session(given, checked_request(given, view.capture()));
  try {
    CalibrationTask task(session, view.capture(), view.window());
    view.viewer().set_task(&task);
    view.run(stop);
    view.viewer().set_task(nullptr);
  } catch (const Error& failure) {
    report_fatal_error(failure);
  }
  return end_session(session, view.capture(), given, stop);
}

int calibrate_in_log(const Options& given, const Options& opened, const std::stop_token& stop) {
  const StereoCapture owner(opened, {.destination = Destination::none, .real_time = true});
  CaptureCore& capture = owner.core();
  CalibrationSession session(given, checked_request(given, capture));
  log::info("there is no display, so the instructions are given here");
  std::string told;
  health::PairCopy copy;
  while (!session.state().done) {
    const std::optional<FramePair> pair = capture.wait(TimePoint::max(), stop);
    if (!pair) break;
    copy.assign(*pair);
    session.look(copy, session_time(*pair, capture.source()));
    const std::string& instruction = session.state().instruction.text;
    if (std::exchange(told, instruction) != instruction) log::info("{}", instruction);
    if (!session.is_ready()) continue;
    session.fit({}, stop);
    for (const health::Finding& finding : session.state().result->findings)
      log::warn("{} {}", finding.message, finding.remedy);
  }
  return end_session(session, capture, given, stop);
}

}  // namespace

bool is_calibrated_live(const Options& options) {
  const std::string& first = options.sources.front();
  return is_demo(first) ? has_desktop() : is_camera(first);
}

int calibrate_live(const Options& given, const std::stop_token& stop) {
  parse_board(given.board);  // Before a camera or a window is opened.
  Options opened = given;
  opened.calibration = {};
  return has_desktop() ? calibrate_in_window(given, opened, stop)
                       : calibrate_in_log(given, opened, stop);
}

}  // namespace stereoscope
