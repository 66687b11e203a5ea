#include "app/view_session.hpp"

#include <nlohmann/json.hpp>

#include "app/commands.hpp"
#include "app/dropped_files.hpp"
#include "app/interrupt.hpp"
#include "app/saved_settings.hpp"
#include "core/error.hpp"
#include "core/log.hpp"
#include "formats/png_writer.hpp"

namespace stereoscope {
namespace {

PipelineSetup for_window(PipelineSetup setup) {
  setup.destination = Destination::textures;
  setup.has_gl_context = true;
  return setup;
}

/// A change of region must not end the view.
std::optional<Calibration> calibration_if_it_fits(const Input& input) {
  try {
    return input.calibration();
  } catch (const Error& misfit) {
    log::warn("showing the frames unrectified: {}", misfit.what());
    return std::nullopt;
  }
}

/// The layout pixel for pixel, or enlarged if that is tiny.
Size window_size(const Options& options, const PipelineSetup& setup) {
  constexpr int least_width = 640;
  const EyeSetup& eye = setup.eyes.front();
  const Size size =
      natural_canvas(options.view.presentation.layout,
                     eye.table ? eye.table->size : eye.orientation.upright_size(eye.format.size),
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

std::pair<std::unique_ptr<ViewSession::Opened>, PipelineSetup> ViewSession::prepare(
    const Options& options) {
  auto opened = std::make_unique<Opened>(options);
  PipelineSetup setup = for_window(opened->input.pipeline_setup(opened->input.calibration()));
  if (setup.eyes.size() < max_eyes && options.view.presentation.layout != Layout::side_by_side)
    log::warn("there is one eye, so --layout has no effect. Give a second source or --split.");
  return {std::move(opened), std::move(setup)};
}

ViewSession::ViewSession(const Options& options) : ViewSession(options, prepare(options)) {}

ViewSession::ViewSession(const Options& options,
                         std::pair<std::unique_ptr<Opened>, PipelineSetup> start)
    : opened_(std::move(start.first)),
      window_(
          window_size(options, start.second), Window::Visibility::shown,
          {options.window.has_value(), options.view.presentation.layout == Layout::quad_buffer}),
      pipeline_(std::move(start.second), opened_->options.mode),
      report_(options, pipeline_),
      viewer_(window_, pipeline_, opened_->input.source(), options.view,
              {.on_reshape =
                   [this] { reshape(opened_->input, calibration_if_it_fits(opened_->input)); },
               .on_drop = [this](const std::vector<std::string>& paths) { return open(paths); },
               .save_settings = [this] { return save(); }}) {
  log::info("showing {} through {} on {}", to_string(pipeline_.format(0)),
            to_string(pipeline_.mode()), pipeline_.machine().gl->renderer);
}

void ViewSession::run(const std::stop_token& stop) {
  viewer_.run(stop);
  report_.write(opened_->input.source(), describe_display(viewer_));
  if (!opened_->options.screenshot.empty())
    write_png(opened_->options.screenshot, viewer_.screenshot());
}

void ViewSession::reshape(const Input& input, std::optional<Calibration> calibration) {
  PipelineSetup setup = for_window(input.pipeline_setup(std::move(calibration)));
  setup.histograms = pipeline_.counts_histograms();
  setup.colour = pipeline_.grader().settings();
  // Levels are counted in samples, so those of another depth mean nothing.
  if (setup.eyes.front().format.bits != pipeline_.format(0).bits)
    setup.colour.black = setup.colour.white = std::nullopt;
  pipeline_.reshape(std::move(setup));
}

std::string ViewSession::open(const std::vector<std::string>& paths) {
  const Options wanted = with_dropped_files(opened_->options, paths);
  const bool recalibrated = wanted.calibration.calib != opened_->options.calibration.calib;
  if (wanted.sources == opened_->options.sources) {
    const CalibrationOptions before =
        std::exchange(opened_->options.calibration, wanted.calibration);
    try {
      std::optional<Calibration> calibration = opened_->input.calibration();
      if (calibration) pipeline_.set_tables(std::move(calibration->tables));
    } catch (const Error&) {
      opened_->options.calibration = before;
      throw;
    }
  } else {
    auto next = std::make_unique<Opened>(wanted);
    std::optional<Calibration> calibration =
        recalibrated ? next->input.calibration() : calibration_if_it_fits(next->input);
    viewer_.switch_to(next->input.source(), [&] { reshape(next->input, std::move(calibration)); });
    opened_ = std::move(next);
  }
  return "Opened " + std::filesystem::path(paths.front()).filename().string() +
         (paths.size() > 1 ? " and the rest" : "");
}

std::string ViewSession::save() {
  const CameraControl* cameras = opened_->input.source().cameras();
  Mode mode = pipeline_.mode();
  mode.rectify = mode.rectify || !pipeline_.calibrated();
  const std::string name = save_settings(
      current_settings(opened_->options, mode, pipeline_.grader().settings(), viewer_.settings(),
                       cameras != nullptr ? std::optional(cameras->settings()) : std::nullopt));
  log::info("saved {}", name);
  return fmt::format("Saved {0}. Use it with --config {0}", name);
}

void run_view(const Options& options, const std::stop_token& stop) {
  ViewSession session(options);
  session.run(stop);
  hurry_exit();
}

}  // namespace stereoscope
