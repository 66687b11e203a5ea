#include <nlohmann/json.hpp>

#include "app/commands.hpp"
#include "app/input.hpp"
#include "app/run_report.hpp"
#include "capture/player.hpp"
#include "core/log.hpp"
#include "formats/png_writer.hpp"
#include "view/viewer.hpp"

namespace stereoscope {
namespace {

constexpr double usual_fps = 30;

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

void run_view(const Options& options, const std::stop_token& stop) {
  const std::unique_ptr<PairReader> reader = open_source(options);
  PipelineSetup setup = pipeline_setup(options, reader->info());
  setup.destination = Destination::textures;
  setup.has_gl_context = true;

  Window window(window_size(setup), Window::Visibility::shown);
  StereoPipeline pipeline(std::move(setup), options.mode);
  RunReport report(options, pipeline);
  log::info("showing {} through {} on {}", to_string(reader->info().eyes.front().format),
            to_string(pipeline.mode()), pipeline.machine().gl->renderer);

  const double fps = options.fps.value_or(reader->info().fps.value_or(usual_fps));
  Player player(*reader, {.fps = fps, .loop = true, .limit = options.frames});
  Viewer viewer(window, pipeline, player, options.vsync);
  viewer.run(stop);

  report.write(player.counters(), describe_display(viewer));
  if (!options.screenshot.empty()) write_png(options.screenshot, viewer.screenshot());
}

}  // namespace stereoscope
