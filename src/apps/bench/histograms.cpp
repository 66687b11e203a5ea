#include <algorithm>
#include <utility>

#include "apps/bench/measuring.hpp"
#include "apps/bench/suites.hpp"
#include "base/error.hpp"
#include "os/sleep.hpp"

namespace stereoscope::bench {
namespace {

constexpr std::size_t batch_frames = 77;

/// Submits a batch in one go, alternating between the eyes' streams.
Row measure_batch(const Options& options, const Workload& workload, EngineKind engine) {
  const std::unique_ptr<Backend> backend =
      make_backend(uses_cuda(engine) ? engine : EngineKind::cpu, nullptr);
  const std::size_t pair_count = (batch_frames + 1) / max_eyes;
  FramePool pool(workload.pair_bytes(), pair_count, backend->allocator());
  const std::vector<FramePair> pairs = workload.load(pool, pair_count);
  const std::array queues{backend->make_histograms(0, workload.format()),
                          backend->make_histograms(1, workload.format())};
  const auto frame = [&](std::size_t index) {
    return pairs[index / max_eyes].eyes.at(index % max_eyes).view();
  };

  std::vector<Histogram> results;
  Samples first;
  Samples submitting;
  const Samples whole = repeat(options, [&](std::size_t /*turn*/) {
    results.clear();
    const TimePoint start = Clock::now();
    const auto take = [&](const Histogram& result) {
      if (results.empty()) first.add(Clock::now() - start);
      results.push_back(result);
    };
    for (std::size_t index = 0; index < batch_frames; ++index) {
      queues.at(index % max_eyes)->submit(frame(index));
      if (const auto result = results.empty() ? queues[0]->poll() : std::nullopt) take(*result);
    }
    submitting.add(Clock::now() - start);
    while (results.size() < batch_frames) take(queues.at(results.size() % max_eyes)->wait());
    return Clock::now() - start;
  });
  first.keep_last(whole.count());
  submitting.keep_last(whole.count());
  for (std::size_t index = 0; index < batch_frames; ++index) {
    if (results[index].counts != count_samples(frame(index)).counts) {
      throw Error(
          "the histogram of frame {} differs from the CPU's. Please report this with `stereoscope "
          "info`.",
          index);
    }
  }
  Row row{fmt::format("batch/{}", batch_frames),
          workload.format().size,
          {{"first_ms", first.percentile(0.5)},
           {"submit_ms", submitting.percentile(0.5)},
           {"all_ms", whole.percentile(0.5)},
           {"first_share", first.percentile(0.5) / whole.percentile(0.5)}}};
  // Without CUDA, the CPU was compared with itself, which shows only that the order holds.
  if (uses_cuda(engine))
    row.figures.push_back({"exact_frames", static_cast<double>(results.size())});
  return row;
}

/// The latency row with histograms and without, in alternating runs so that drift hits both.
/// Pairs come at a fast camera's pace, so a histogram may finish between two of them.
Row measure_live_histograms(const Options& options, const Workload& workload, EngineKind engine) {
  constexpr std::size_t run_length = 8;
  const Duration period = period_of(200);
  PipelineSetup counting = workload.setup();
  counting.histograms = true;
  std::array pipelines{StereoPipeline(workload.setup(), {engine}),
                       StereoPipeline(std::move(counting), {engine})};
  const std::array pairs{workload.load(pipelines[0].pool()), workload.load(pipelines[1].pool())};
  Canvas canvas;
  std::array<Samples, 2> times;
  Samples after_drawing;
  TimePoint due = Clock::now();
  repeat(options, [&](std::size_t /*turn*/) {
    for (std::size_t turn = 0; turn < 2 * run_length; ++turn) {
      const std::size_t which = turn / run_length;
      sleep_until(std::exchange(due, std::max(due, Clock::now()) + period));
      const TimePoint start = Clock::now();
      const Duration until_drawn =
          canvas.show(pipelines.at(which), pairs.at(which)[turn % Workload::inputs]);
      if (which == 1) after_drawing.add(Clock::now() - start - until_drawn);
      times.at(which).add(until_drawn);
    }
    return Duration();
  });
  if (!pipelines[1].histogram(0))
    throw Error("no live histogram arrived. Please report this with `stereoscope info`.");
  const double without = times[0].percentile(0.5);
  const double with = times[1].percentile(0.5);
  return {"live/" + to_string(pipelines[1].mode()),
          workload.format().size,
          {{"without_ms", without},
           {"with_ms", with},
           {"added_share", with / without - 1},
           {"after_draw_ms", after_drawing.mean()}}};
}

}  // namespace

std::vector<Row> measure_histograms(const Options& options, const Workload& workload) {
  const EngineKind engine =
      Machine::probe(true).candidates({options.engine}, Destination::host).front().engine;
  return {measure_batch(options, workload, engine),
          measure_live_histograms(options, workload, engine)};
}

}  // namespace stereoscope::bench
