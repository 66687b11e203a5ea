#include "apps/cli/view_session.hpp"

#include <functional>
#include <nlohmann/json.hpp>

#include "apps/cli/commands.hpp"
#include "apps/cli/target_report.hpp"
#include "apps/start/dropped_files.hpp"
#include "apps/start/launcher.hpp"
#include "apps/viewer/words.hpp"
#include "base/error.hpp"
#include "base/log.hpp"
#include "capture/options/option_table.hpp"
#include "io/frames/png_writer.hpp"
#include "os/interrupt.hpp"
#include "source/replay/replay.hpp"
#include "source/stored/file_reader.hpp"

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

Window::Hints window_hints(const Options& options, std::size_t eyes) {
  // `calibrate` has a card under the pictures.
  const bool has_task = !options.board.empty() && !options.output.empty();
  return {options.window.has_value(), options.view.presentation.layout == Layout::quad_buffer,
          [view = options.view, eyes, has_task](double ui_scale) {
            return Overlay::margin(view, eyes, has_task, ui_scale);
          }};
}

/// For an option that says how the source is read. An empty text leaves it out.
Options with_option(Options options, const OptionSpec& changed, std::string_view text) {
  // No option can be unset, so the others are given anew.
  Options fresh;
  for (const OptionSpec& spec : option_table()) {
    if (&spec == &changed || !spec.is_given(options)) continue;
    for (const std::string& value : spec.texts(options)) spec.set(fresh, value);
  }
  if (!text.empty()) changed.set(fresh, text);
  options.files = fresh.files;
  options.camera.pixel_format = fresh.camera.pixel_format;
  options.orientation = fresh.orientation;
  options.calibration = fresh.calibration;
  options.matching = fresh.matching;
  options.recording.speed = fresh.recording.speed;
  return options;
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
                  window_hints(options, capture_.eyes()));
  capture_.core().prepare(true);
  report_.emplace(given_, capture_);
  if (!options.publish.targets.empty()) publishing_.emplace(capture_.core(), false);
  const std::string notice = pause_on_stills();
  viewer_.emplace(
      *window_, capture_,
      ViewHooks{.on_drop = [this](const std::vector<std::string>& paths) { return open(paths); },
                .save_settings = [this] { return save(); },
                .change_source = std::bind_front(&ViewSession::change_source, this),
                .publishing = publishing_ ? &*publishing_ : nullptr});
  const StereoPipeline& pipeline = capture_.core().pipeline();
  log::info("showing {} of {}; processing {}; drawing on {}",
            pipeline.eyes() == max_eyes ? "two eyes" : "one eye",
            describe_frames(pipeline.format(0)), describe_mode(pipeline.mode()),
            pipeline.machine().gl->renderer);
  viewer_->tell(notice);
}

std::string ViewSession::pause_on_stills() {
  const CaptureCore& capture = capture_.core();
  const Options& options = capture.input().options();
  const RecordingOptions& recording = options.recording;
  // Each of these asks for pairs to flow.
  if (options.frames > 0 || options.fps || recording.speed || !recording.file.empty() ||
      recording.keep_seconds > 0 || publishing_)
    return {};
  FrameFiles* files = capture.input().files();
  if (files == nullptr || !files->are_unrelated_stills()) return {};
  capture.source().set_paused(true);
  capture.source().seek(recording.start);
  return "Paused, as these look like separate photographs. Left and Right step; Space plays";
}

void ViewSession::run(const std::stop_token& stop) {
  try {
    // On the thread that asks for the stop, because a swap may block this one until the exit.
    const std::stop_callback on_stop(stop, [this] { capture_.core().save_recent_at_exit(); });
    viewer_->run(stop);
  } catch (const Error& failure) {
    capture_.core().save_recent_at_exit();
    // A GPU that has faulted may block this.
    if (publishing_ && failure.kind() != ErrorKind::device) finish_targets(*publishing_);
    throw;
  }
  // The loop may see the stop, and end, before that callback has had its turn.
  if (stop.stop_requested()) capture_.core().save_recent_at_exit();
  Json own = describe_display(*viewer_);
  if (publishing_) {
    finish_targets(*publishing_);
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
  std::string notice;
  if (dropped.sources.empty()) {
    capture_.core().set_calibration(wanted);
  } else {
    wanted.sources = dropped.sources;
    reopen(wanted, !dropped.calibration.empty());
    notice = pause_on_stills();
  }
  given_ = wanted;
  if (!notice.empty()) return notice;
  return "Opened " + std::filesystem::path(paths.front()).filename().string() +
         (paths.size() > 1 ? " and the rest" : "");
}

void ViewSession::reopen(Options& wanted, bool calibration_must_fit) {
  CaptureCore& capture = capture_.core();
  if (capture.input().recorder().status().recording)
    throw Error("a recording is running. Stop it with Ctrl+R first.");
  wanted.recording.file.clear();
  wanted.recording.start = 0;
  const std::unique_ptr<Input> old = capture.reopen(wanted, calibration_must_fit);
  viewer_->forget_source();
  try {
    old->finish_recording();
  } catch (const Error& failure) {
    earlier_failure_ = failure.what();
  }
}

void ViewSession::reread(Options& wanted) {
  CaptureCore& capture = capture_.core();
  if (capture.source().info().pairs == 0)
    throw Error("a camera or a pipe keeps its format. Start again with that option.");
  const std::optional<FramePair>& pair = capture.pipeline().current_pair();
  const std::size_t index = pair ? pair->index : given_.recording.start;
  const bool paused = capture.source().paused();
  // Or a recording would bring its own back.
  const ColourSettings given = std::exchange(wanted.colour, capture.options().colour);
  reopen(wanted, false);
  wanted.colour = given;
  capture.source().set_paused(paused);
  capture.source().seek(index);
}

std::string ViewSession::change_source(std::string_view key, std::string_view text) {
  const OptionSpec* spec = find_option(key);
  if (spec == nullptr) throw UsageError("'{}' is not an option.", key);
  Options wanted = with_option(given_, *spec, text);
  CaptureCore& capture = capture_.core();
  std::string notice = text.empty() ? fmt::format("Without --{}", spec->key)
                       : spec->value.kind == OptionKind::flag
                           ? fmt::format("With --{}", spec->key)
                           : fmt::format("With --{} {}", spec->key, text);
  if (spec->group == OptionGroup::frames) {
    const bool was_calibrated = capture.pipeline().calibrated();
    reread(wanted);
    notice += ": " + describe_frames(capture.pipeline().format(0));
    if (was_calibrated && !capture.pipeline().calibrated())
      notice += ". The calibration does not fit these frames";
  } else if (spec->group == OptionGroup::calibration) {
    capture.set_calibration(wanted);
  } else if (spec->group == OptionGroup::depth) {
    capture.input().set_matching(wanted.matching);
  } else if (spec->key == "speed") {
    capture.input().set_speed(wanted.recording.speed);
  } else {
    throw UsageError("--{} says nothing of how the source is read.", spec->key);
  }
  given_ = wanted;
  return notice;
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
  reserve_outputs_of_targets(options);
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
