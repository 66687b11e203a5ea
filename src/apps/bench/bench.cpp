#include "apps/bench/bench.hpp"

#include "apps/bench/suites.hpp"
#include "base/error.hpp"
#include "base/log.hpp"

namespace stereoscope::bench {
namespace {

constexpr int least_side = 64;

std::vector<Size> sizes_for(const Options& options) {
  if (options.size) {
    if (std::min(options.size->width, options.size->height) < least_side)
      throw UsageError("bench needs a --size of at least {0}x{0}", least_side);
    return {*options.size};
  }
  if (options.suite == Suite::video) return {{1920, 1080}};
  if (options.suite == Suite::depth) return {{1280, 720}, {2448, 2048}};
  if (options.suite != Suite::latency) return {{2448, 2048}};
  return {{1920, 1200}, {2448, 2048}, {4096, 3000}};
}

std::vector<Row> measure(const Options& options, Size size, Window& window) {
  switch (options.suite) {
    case Suite::pacing: return measure_pacing(options, Workload(size), window);
    case Suite::histogram: return measure_histograms(options, Workload(size));
    case Suite::memory: return measure_memory(options, Workload(size));
    case Suite::recording: return measure_recording(options, Workload(size));
    case Suite::health: return measure_health(options, Workload(size));
    case Suite::video: return measure_video(options, size);
    case Suite::depth: return measure_depth(options, size);
    case Suite::latency: break;
  }
  std::vector<Row> rows = measure_latency(options, Workload(size));
  const std::vector<Row> depth = measure_depth(options, size);
  rows.insert(rows.end(), depth.begin(), depth.end());
  return rows;
}

}  // namespace

Result run(const Options& options) {
  const std::vector<Size> sizes = sizes_for(options);
  Window window({1280, 540}, options.suite == Suite::pacing ? Window::Visibility::shown
                                                            : Window::Visibility::hidden);
  const Machine machine = Machine::probe(true);
  static_cast<void>(machine.candidates({options.engine}));  // Throws for an engine that cannot run.
  Result result{machine.cuda.problem.empty() ? machine.cuda.name : machine.gl->renderer};
  for (const Size size : sizes) {
    log::info("measuring {} at 2 x {}", name_of(options.suite), to_string(size));
    const std::vector<Row> rows = measure(options, size, window);
    result.rows.insert(result.rows.end(), rows.begin(), rows.end());
  }
  if (result.rows.empty())
    throw Error("no row that can run here matches --rows. Leave it out to see their names.");
  return result;
}

}  // namespace stereoscope::bench
