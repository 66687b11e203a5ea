#include "apps/cli/view_session.hpp"

#include <nlohmann/json.hpp>

#include "apps/cli/commands.hpp"
#include "apps/cli/target_report.hpp"
#include "apps/start/dropped_files.hpp"
#include "apps/start/launcher.hpp"
#include "base/error.hpp"
#include "base/log.hpp"
#include "io/frames/png_writer.hpp"
#include "os/interrupt.hpp"
#include "source/replay/replay.hpp"

namespace stereoscope {
namespace {

/// The layout pixel for pixel, or enlarged if that is tiny.
Size window_size(const Options& options, const StereoCapture& capture) {
  constexpr int least_width = 640;
  const Size size =
      natural_canvas(options.view.presentation.layout, capture.picture_size(), capture.eyes());
  const int zoom = divide_up(least_width, size.width);
  return options.window.value_or(Size{size.width * zoom, size.height * zoom});
}

Json describe_display(const Viewer& viewer) {
  const RefreshMeter& meter = viewer.pacer().meter();
  const bool measured = meter.has_refresh();
  return {
      {"pairs_shown", viewer.pairs_shown()},
      {"vsync", name_of(viewer.settings().vsync)},
      {"paced_by_timer", meter.state() == RefreshMeter::State::ignored},
      {"refresh_hz", measured ? Json(rounded(1000 / to_milliseconds(meter.period()), 3)) : Json()},
      {"variable_refresh", meter.state() == RefreshMeter::State::variable},
      {"present_clock", viewer.present_clock()},
      {"missed_refreshes", viewer.pacer().missed_refreshes()}};
}

}  // namespace

ViewSession::ViewSession(const Options& options)
    : given_(options),
      capture_(std::make_unique<CaptureCore>(
          options,
          CaptureSetup{
              .destination = Destination::textures, .real_time = true, .survive_misfit = true})) {
  const Layout layout = options.view.presentation.layout;
  if (capture_.eyes() < max_eyes && layout != Layout::side_by_side)
    log::warn("there is one eye, so --layout has no effect. Give a second source or --split.");
  window_.emplace(window_size(options, capture_), Window::Visibility::shown,
                  Window::Hints{options.window.has_value(), layout == Layout::quad_buffer});
  capture_.core().prepare(true);
  report_.emplace(given_, capture_);
  if (!options.publish.targets.empty()) publishing_.emplace(capture_.core(), false);
  viewer_.emplace(
      *window_, capture_,
      ViewHooks{.on_drop = [this](const std::vector<std::string>& paths) { return open(paths); },
                .save_settings = [this] { return save(); },
                .publishing = publishing_ ? &*publishing_ : nullptr});
  const StereoPipeline& pipeline = capture_.core().pipeline();
  log::info("showing {} through {} on {}", to_string(pipeline.format(0)),
            to_string(pipeline.mode()), pipeline.machine().gl->renderer);
}

void ViewSession::run(const std::stop_token& stop) {
  try {
    // On the thread that asks for the stop, because a swap may block this one until the exit.
    const std::stop_callback on_stop(stop, [this] { capture_.core().save_recent_at_exit(); });
    viewer_->run(stop);
  } catch (const Error&) {
    capture_.core().save_recent_at_exit();
    throw;
  }
  // The loop may see the stop, and end, before that callback has had its turn.
  if (stop.stop_requested()) capture_.core().save_recent_at_exit();
  Json own = describe_display(*viewer_);
  if (publishing_) {
    publishing_->finish();
    own.update(describe_targets(*publishing_));
  }
  without_interruption([&] {
    report_->write(own);
    viewer_->finish_saving();
  });
  if (!given_.screenshot.empty()) {
    const Image picture = viewer_->screenshot();  // The GPU may block, so Ctrl-C does not wait.
    without_interruption([&] { write_png(given_.screenshot, picture.view()); });
  }
  capture_.finish_recording();
  if (!earlier_failure_.empty()) throw Error("{}", earlier_failure_);
  if (publishing_) tell_of_targets(*publishing_);
}

std::string ViewSession::open(const std::vector<std::string>& paths) {
  const DroppedFiles dropped = sort_dropped_files(paths);
  Options wanted = given_;
  if (!dropped.calibration.empty()) {
    wanted.calibration.calib = dropped.calibration;
    wanted.calibration.maps.clear();
  }
  CaptureCore& capture = capture_.core();
  if (dropped.sources.empty()) {
    capture.set_calibration(wanted);
  } else {
    if (capture.input().recorder().status().recording)
      throw Error("a recording is running. Stop it with Ctrl+R first.");
    wanted.sources = dropped.sources;
    wanted.recording.file.clear();
    wanted.recording.start = 0;
    const std::unique_ptr<Input> old = capture.reopen(wanted, !dropped.calibration.empty());
    viewer_->forget_source();
    try {
      old->finish_recording();
    } catch (const Error& failure) {
      earlier_failure_ = failure.what();
    }
  }
  given_ = wanted;
  return "Opened " + std::filesystem::path(paths.front()).filename().string() +
         (paths.size() > 1 ? " and the rest" : "");
}

std::string ViewSession::save() {
  const Options live = viewer_->options();
  // Without the sources' own options, which would not fit others.
  Options now = given_;
  now.mode = live.mode;
  now.colour = live.colour;
  now.view = live.view;
  now.camera = live.camera;
  now.fps = live.fps;
  const Grader& grader = capture_.core().pipeline().grader();
  OptionTexts recorded;
  if (const Replay* replay = capture_.core().input().replay()) {
    // Those that it was opened with, and those that the user's overruled.
    recorded = replay->setup().options;
    recorded.merge(options_to_record(live));
  }
  const std::string name = save_settings(now, recorded, grader.grade(0));
  log::info("saved {}", name);
  if (recorded.contains("match-gain") && !grader.settings().match_gain)
    log::warn("no option turns off a recording's --match-gain, so {} leaves it on", name);
  return fmt::format("Saved {0}. Use it with --config {0}", name);
}

void run_view(const Options& options, const std::stop_token& stop) {
  Launcher launcher(options);
  std::optional<ViewSession> session;
  const bool opened = launcher.launch([&](const Options& whole) { session.emplace(whole); }, stop);
  try {
    if (opened) session->run(stop);
  } catch (const Error& failure) {
    report_fatal_error(failure);
  }
  start_exit_timeout();
}

}  // namespace stereoscope
