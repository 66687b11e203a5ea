#include "apps/viewer/view_session.hpp"

#include <nlohmann/json.hpp>

#include "apps/cli/commands.hpp"
#include "apps/viewer/dropped_files.hpp"
#include "base/error.hpp"
#include "base/log.hpp"
#include "io/frames/png_writer.hpp"
#include "os/interrupt.hpp"
#include "source/replay/replay.hpp"

namespace stereoscope {
namespace {

PipelineSetup for_window(PipelineSetup setup) {
  setup.destination = Destination::textures;
  setup.has_gl_context = true;
  return setup;
}

/// The layout pixel for pixel, or enlarged if that is tiny.
Size window_size(const Options& options, const PipelineSetup& setup) {
  constexpr int least_width = 640;
  const EyeSetup& eye = setup.eyes.front();
  const Size size =
      natural_canvas(options.view.presentation.layout,
                     eye.table ? eye.table->size : upright_size(eye.orientation, eye.format.size),
                     setup.eyes.size());
  const int zoom = divide_up(least_width, size.width);
  return options.window.value_or(Size{size.width * zoom, size.height * zoom});
}

Json describe_display(const Viewer& viewer) {
  const RefreshMeter& meter = viewer.pacer().meter();
  const bool measured = meter.state() == RefreshMeter::State::locked;
  return {
      {"pairs_shown", viewer.pairs_shown()},
      {"vsync", name_of(viewer.settings().vsync)},
      {"paced_by_timer", meter.state() == RefreshMeter::State::ignored},
      {"refresh_hz", measured ? Json(rounded(1000 / to_milliseconds(meter.period()), 3)) : Json()},
      {"missed_refreshes", viewer.pacer().missed_refreshes()}};
}

}  // namespace

ViewSession::Start::Start(const Options& options)
    : input(std::make_unique<Input>(options)),
      setup(for_window(input->pipeline_setup(input->calibration()))) {
  if (setup.eyes.size() < max_eyes && options.view.presentation.layout != Layout::side_by_side)
    log::warn("there is one eye, so --layout has no effect. Give a second source or --split.");
}

ViewSession::ViewSession(const Options& options) : ViewSession(options, Start(options)) {}

ViewSession::ViewSession(Options given, Start start)
    : given_(std::move(given)),
      input_(std::move(start.input)),
      window_(window_size(given_, start.setup), Window::Visibility::shown,
              {given_.window.has_value(), given_.view.presentation.layout == Layout::quad_buffer}),
      pipeline_(std::move(start.setup), input_->options().mode),
      report_(given_, pipeline_),
      viewer_(window_, pipeline_, input_->source(), given_.view,
              {.on_reshape = [this] { follow_source(); },
               .on_drop = [this](const std::vector<std::string>& paths) { return open(paths); },
               .controls = {.save_settings = [this] { return save(); },
                            .recorder = [this]() -> Recorder& { return input_->recorder(); },
                            .describe_rig =
                                [this] {
                                  return health::RigSetup{input_->source().info(),
                                                          input_->options().orientation,
                                                          input_->calibration_if_it_fits()};
                                },
                            .on_change = [this] { tell_recorder(); },
                            .on_correction =
                                [this](const std::shared_ptr<const RectifiedRig>& rig) {
                                  input_->record_correction(*rig);
                                }}}) {
  log::info("showing {} through {} on {}", to_string(pipeline_.format(0)),
            to_string(pipeline_.mode()), pipeline_.machine().gl->renderer);
}

void ViewSession::run(const std::stop_token& stop) {
  try {
    // On the thread that asks for the stop, because a swap may block this one until the exit.
    const std::stop_callback on_stop(stop, [this] { save_flight_recorder(); });
    viewer_.run(stop);
  } catch (const Error&) {
    save_flight_recorder();
    throw;
  }
  // The loop may see the stop, and end, before that callback has had its turn.
  if (stop.stop_requested()) save_flight_recorder();
  without_interruption([&] {
    report_.write(input_->source(), describe_display(viewer_));
    viewer_.finish_saving();
  });
  if (!given_.screenshot.empty()) {
    const Image picture = viewer_.screenshot();  // The GPU may block, so Ctrl-C does not wait.
    without_interruption([&] { write_png(given_.screenshot, picture); });
  }
  input_->recorder().finish();
  if (!earlier_failure_.empty()) throw Error("{}", earlier_failure_);
}

void ViewSession::save_flight_recorder() {
  const std::scoped_lock lock(input_mutex_);
  if (!std::exchange(saved_at_the_end_, true)) input_->recorder().save_recent();
}

void ViewSession::follow_source() {
  const bool was_calibrated = pipeline_.calibrated();
  reshape(*input_, input_->calibration_if_it_fits(), pipeline_.grader().settings());
  if (was_calibrated || !pipeline_.calibrated() || input_->options().mode.rectify) return;
  // A recording's calibration may begin late, which must not undo --no-rectify.
  Mode mode = pipeline_.mode();
  mode.rectify = false;
  pipeline_.reconfigure(mode);
}

Options ViewSession::current_options() const {
  Options now = given_;
  const Mode& mode = pipeline_.mode();
  if (now.mode.engine) now.mode.engine = mode.engine;
  if (now.mode.interop) now.mode.interop = mode.interop;
  now.mode.demosaic = mode.demosaic;
  now.mode.rectify = mode.rectify || !pipeline_.calibrated();
  now.mode.mosaic = mode.mosaic;
  now.colour = pipeline_.grader().settings();
  now.view = viewer_.settings();
  return now;
}

void ViewSession::tell_recorder() {
  const OptionTexts now = live_options_to_record(current_options());
  if (std::exchange(told_, now) == now) return;
  for (const auto& [key, text] : now) input_->recorder().set_option(key, text);
}

void ViewSession::reshape(const Input& input, std::optional<Calibration> calibration,
                          const ColourSettings& colour) {
  PipelineSetup setup = for_window(input.pipeline_setup(std::move(calibration)));
  setup.histograms = pipeline_.counts_histograms();
  // Levels are counted in samples, so those that were set for another depth mean nothing.
  const bool other_depth = setup.eyes.front().format.bits != pipeline_.format(0).bits &&
                           colour == pipeline_.grader().settings();
  setup.colour = colour;
  if (other_depth) setup.colour.black = setup.colour.white = std::nullopt;
  pipeline_.reshape(std::move(setup));
}

std::string ViewSession::open(const std::vector<std::string>& paths) {
  const DroppedFiles dropped = sort_dropped_files(paths);
  Options wanted = given_;
  if (!dropped.calibration.empty()) {
    wanted.calibration.calib = dropped.calibration;
    wanted.calibration.maps.clear();
  }
  if (dropped.sources.empty()) {
    const Options before = input_->options();
    Calibration calibration = input_->recalibrate(wanted);
    const std::size_t shown = pipeline_.current_pair() ? pipeline_.current_pair()->index : 0;
    std::exception_ptr failure;
    try {
      viewer_.switch_to(input_->source(), [&] {
        try {
          reshape(*input_, std::move(calibration), pipeline_.grader().settings());
        } catch (const Error&) {
          input_->restore_calibration(before);
          throw;
        }
      });
    } catch (const Error&) {
      failure = std::current_exception();
    }
    // Reshaping forgets the pair on show, and a paused source would give no other.
    input_->source().seek(shown);
    if (failure) std::rethrow_exception(failure);
  } else {
    if (input_->recorder().status().recording)
      throw Error("a recording is running. Stop it with Ctrl+R first.");
    wanted.sources = dropped.sources;
    wanted.recording.file.clear();
    wanted.recording.start = 0;
    auto next = std::make_unique<Input>(wanted);
    std::optional<Calibration> calibration =
        dropped.calibration.empty() ? next->calibration_if_it_fits() : next->calibration();
    viewer_.switch_to(next->source(), [&] {
      // A recording brings its own colours.
      reshape(*next, std::move(calibration),
              next->replay() != nullptr ? next->options().colour : pipeline_.grader().settings());
      const std::scoped_lock lock(input_mutex_);
      std::swap(input_, next);
    });
    try {
      next->recorder().finish();
    } catch (const Error& failure) {
      earlier_failure_ = failure.what();
    }
    told_.clear();
  }
  given_ = wanted;
  return "Opened " + std::filesystem::path(paths.front()).filename().string() +
         (paths.size() > 1 ? " and the rest" : "");
}

std::string ViewSession::save() {
  Options now = current_options();
  if (const CameraControl* cameras = input_->source().cameras()) now.camera = cameras->settings();
  const Grader& grader = pipeline_.grader();
  OptionTexts recorded;
  if (input_->replay() != nullptr) {
    // Those that it was opened with, and those that the user's overruled.
    recorded = input_->replay()->setup().options;
    recorded.merge(options_to_record(input_->options()));
  }
  const std::string name = save_settings(now, recorded, grader.grade(0));
  log::info("saved {}", name);
  if (recorded.contains("match-gain") && !grader.settings().match_gain)
    log::warn("no option turns off a recording's --match-gain, so {} leaves it on", name);
  return fmt::format("Saved {0}. Use it with --config {0}", name);
}

void run_view(const Options& options, const std::stop_token& stop) {
  ViewSession session(options);
  try {
    session.run(stop);
  } catch (const Error& failure) {
    report_fatal_error(failure);
  }
  start_exit_timeout();
}

}  // namespace stereoscope
