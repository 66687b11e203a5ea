#include <algorithm>
#include <opencv2/imgproc.hpp>
#include <utility>

#include "apps/bench/measuring.hpp"
#include "apps/bench/suites.hpp"
#include "base/error.hpp"
#include "base/statistics.hpp"
#include "compute/pipeline/pipeline_worker.hpp"
#include "os/sleep.hpp"
#include "rig/health/live_health.hpp"
#include "rig/health/rig_check.hpp"

namespace stereoscope::bench {
namespace {

using namespace std::chrono_literals;

constexpr double true_error_px = 1;

/// Blotches of every size, as a real scene has.
cv::Mat texture(cv::Size size) {
  cv::RNG random(1);
  cv::Mat sum(size, CV_32F, 120);
  for (int grain = 3; grain < 100; grain *= 2) {
    cv::Mat noise(size.height / grain + 2, size.width / grain + 2, CV_32F);
    random.fill(noise, cv::RNG::NORMAL, 0, 16);
    cv::resize(noise, noise, size, 0, 0, cv::INTER_CUBIC);
    sum += noise;
  }
  return sum;
}

/// For each pixel of a frame, the place in the view that shows it.
cv::Mat inverse_of(RemapTable table) {
  const auto both_axes = [](RemapTable& of) {
    cv::Mat map;
    cv::merge(std::vector{cv::Mat(of.x).reshape(1, of.size.height),
                          cv::Mat(of.y).reshape(1, of.size.height)},
              map);
    return map;
  };
  RemapTable same = identity_table(table.size);
  const cv::Mat identity = both_axes(same);
  const cv::Mat shift = both_axes(table) - identity;
  cv::Mat inverse = identity.clone();
  cv::Mat shift_there;
  for (int round = 0; round < 8; ++round) {
    cv::remap(shift, shift_there, inverse, cv::noArray(), cv::INTER_LINEAR, cv::BORDER_REPLICATE);
    inverse = identity - shift_there;
  }
  return inverse;
}

/// The workload's own eyes share nothing to match. These see one wall, with a known vertical error.
FramePair wall_pair(const Workload& workload, FramePool& pool) {
  FramePair pair = workload.load(pool, 1).front();
  const cv::Size size(workload.format().size.width, workload.format().size.height);
  const cv::Mat wall = texture(size);
  for (std::size_t eye = 0; eye < max_eyes; ++eye) {
    const cv::Scalar shift = eye == 0 ? cv::Scalar() : cv::Scalar(size.width / 50.0, true_error_px);
    cv::Mat seen;
    cv::remap(wall, seen, inverse_of(workload.table(eye)) + shift, cv::noArray(), cv::INTER_LINEAR,
              cv::BORDER_REFLECT);
    const Frame& frame = pair.eyes.at(eye);
    seen.convertTo(cv::Mat(size, CV_8U, frame.buffer.data() + frame.offset), CV_8U);
  }
  return pair;
}

health::RigSetup rig_of(const Workload& workload) {
  return {.source = {.eyes = {{workload.format()}, {workload.format()}}},
          .calibration = Calibration{{workload.table(0), workload.table(1)}}};
}

double checked_error(const std::optional<health::Alignment>& alignment) {
  if (!alignment) throw Error("the frames are too small to measure. Give a larger --size.");
  if (std::abs(alignment->error_px - true_error_px) > 0.2) {
    throw Error(
        "a vertical error of {} px was measured as {:.2f}. Please report this with "
        "`stereoscope info`.",
        true_error_px, alignment->error_px);
  }
  return alignment->error_px;
}

/// All that `check` does once it has the frames and the tables.
Row measure_check(const Options& options, const Workload& workload, const FramePair& pair) {
  const ThreadLimit limit(2);
  health::Report report;
  const Samples times = repeat(options, [&](std::size_t /*turn*/) {
    return time([&] {
      health::RigCheck check(rig_of(workload), health::FormatSource::options);
      check.add(pair);
      report = check.conclude({});
    });
  });
  return {"check/one-pair",
          workload.format().size,
          {{"p50_ms", times.percentile(0.5)}, {"error_px", checked_error(report.alignment)}}};
}

/// What a window does for work on another thread.
struct BackgroundWork {
  std::string_view name;
  std::function<void(const FramePair&)> offer;
  std::function<bool()> poll;  ///< Whether a result has come. Throws if it is wrong.
};

/// Runs alternate so that drift hits both: one lasts from an offer to its result, so the worker is
/// busy throughout, and the next as many frames with nothing offered.
Row measure_beside(const Options& options, const Workload& workload, StereoPipeline& pipeline,
                   FramePair pair, const BackgroundWork& live) {
  constexpr std::size_t least_runs = 5;
  Canvas canvas;
  canvas.show(pipeline, pair);
  // A display's pace, or as near as leaves the processor some idle time.
  const Duration period = std::max(period_of(60), 3 * canvas.show(pipeline, pair) / 2);
  TimePoint due = Clock::now();
  bool news = false;
  const auto show = [&](bool offering) {
    sleep_until(std::exchange(due, std::max(due, Clock::now()) + period));
    ++pair.index;
    const Duration polling = offering ? time([&] { news = live.poll(); }) : Duration();
    const Duration shown = canvas.show(pipeline, pair);
    return polling + shown + (offering && !news ? time([&] { live.offer(pair); }) : Duration());
  };

  Samples with;
  Samples without;
  Samples results;
  std::vector<double> ratios;
  const TimePoint end = Clock::now() + from_milliseconds(1000 * options.seconds.value_or(5));
  while (ratios.size() < least_runs || with.count() < options.pairs || Clock::now() < end) {
    const TimePoint start = Clock::now();
    Samples busy;
    Samples idle;
    for (news = false; !news;) {
      const Duration taken = show(true);
      busy.add(taken);
      with.add(taken);
      if (Clock::now() > start + 60s)
        throw Error("the worker got no time to run. Close other programs.");
    }
    results.add(Clock::now() - start);
    // No shorter than the worker's rest, or the next run would begin with it asleep.
    const TimePoint rested = Clock::now() + health::LiveHealth::figure_rest;
    while (idle.count() < busy.count() || Clock::now() < rested) {
      const Duration taken = show(false);
      idle.add(taken);
      without.add(taken);
    }
    ratios.push_back(busy.percentile(0.5) / idle.percentile(0.5));
  }
  return {fmt::format("{}/{}", live.name, to_string(pipeline.mode())),
          workload.format().size,
          {{"without_ms", without.percentile(0.5)},
           {"with_ms", with.percentile(0.5)},
           {"added_share", median(ratios) - 1},
           {"without_p99_ms", without.percentile(0.99)},
           {"with_p99_ms", with.percentile(0.99)},
           {"result_ms", results.percentile(0.5)}}};
}

Row measure_health_live(const Options& options, const Workload& workload, StereoPipeline& pipeline,
                        const FramePair& pair) {
  health::LiveHealth live(rig_of(workload), [] {});
  const auto poll = [&] {
    const std::optional<health::Update> news = live.poll();
    if (news && !news->measurement) throw Error("{}", news->notices.at(0).text);
    if (news) checked_error(news->measurement->alignment);
    return news.has_value();
  };
  return measure_beside(options, workload, pipeline, pair,
                        {"live", [&](const FramePair& shown) { live.offer(shown); }, poll});
}

Row measure_depth_preview(const Options& options, const Workload& workload,
                          StereoPipeline& pipeline, const FramePair& pair) {
  PipelineWorker worker([] {});
  worker.set_recipe(std::make_shared<WorkerRecipe>(
      WorkerRecipe{pipeline.rectified_setup(), worker_mode_for(pipeline, options.engine)}));
  const auto offer = [&](const FramePair& shown) {
    worker.offer(shown, {}, DepthStage::Look::when_due);
  };
  const auto poll = [&] {
    const std::optional<WorkerResult> result = worker.poll();
    if (result && !result->maps) throw Error("{}", result->warning);
    return result.has_value();
  };
  return measure_beside(options, workload, pipeline, pair, {"preview", offer, poll});
}

}  // namespace

std::vector<Row> measure_health(const Options& options, const Workload& workload) {
  StereoPipeline pipeline(workload.setup(), {options.engine});
  const FramePair pair = wall_pair(workload, pipeline.pool());
  return {measure_check(options, workload, pair),
          measure_health_live(options, workload, pipeline, pair),
          measure_depth_preview(options, workload, pipeline, pair)};
}

}  // namespace stereoscope::bench
