#include <nlohmann/json.hpp>

#include "app/commands.hpp"
#include "app/input.hpp"
#include "app/interrupt.hpp"
#include "app/run_report.hpp"
#include "core/log.hpp"
#include "formats/png_writer.hpp"
#include "recording/recorder.hpp"
#include "view/viewer.hpp"

namespace stereoscope {
namespace {

PipelineSetup for_window(PipelineSetup setup) {
  setup.destination = Destination::textures;
  setup.has_gl_context = true;
  return setup;
}

/// The eyes side by side, pixel for pixel, or enlarged if they are tiny.
Size window_size(const PipelineSetup& setup) {
  constexpr int least_width = 640;
  const EyeSetup& eye = setup.eyes.front();
  const Size size = eye.table ? eye.table->size : eye.orientation.upright_size(eye.format.size);
  const int width = size.width * static_cast<int>(setup.eyes.size());
  const int zoom = divide_up(least_width, width);
  return {width * zoom, size.height * zoom};
}

Json describe_display(const Viewer& viewer) {
  const RefreshMeter& meter = viewer.pacer().meter();
  const bool measured = meter.state() == RefreshMeter::State::locked;
  return {
      {"pairs_shown", viewer.pairs_shown()},
      {"vsync", name_of(viewer.vsync())},
      {"paced_by_timer", meter.state() == RefreshMeter::State::ignored},
      {"refresh_hz", measured ? Json(rounded(1000 / to_milliseconds(meter.period()), 3)) : Json()},
      {"missed_refreshes", viewer.pacer().missed_refreshes()}};
}

}  // namespace

void run_view(const Options& given, const std::stop_token& stop) {
  const Input input(given);
  const Options& options = input.options();
  PipelineSetup setup = for_window(input.pipeline_setup(input.calibration()));
  Window window(window_size(setup), Window::Visibility::shown);
  StereoPipeline pipeline(std::move(setup), options.mode);
  RunReport report(options, pipeline);
  log::info("showing {} through {} on {}", to_string(input.source().info().eyes.front().format),
            to_string(pipeline.mode()), pipeline.machine().gl->renderer);

  const auto reshape = [&] {
    pipeline.reshape(for_window(input.pipeline_setup(input.calibration_if_it_fits())));
  };
  Viewer viewer(window, pipeline, input.source(), options.vsync, {.on_reshape = reshape});
  viewer.run(stop);

  report.write(input.source(), describe_display(viewer));
  if (!options.screenshot.empty()) write_png(options.screenshot, viewer.screenshot());
  input.recorder().finish();
  hurry_exit();
}

}  // namespace stereoscope
