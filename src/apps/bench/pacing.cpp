#include <glad/gl.h>

#include <algorithm>
#include <deque>
#include <map>
#include <set>

#include "apps/bench/baselines.hpp"
#include "apps/bench/measuring.hpp"
#include "apps/bench/suites.hpp"
#include "apps/viewer/viewer.hpp"
#include "base/error.hpp"
#include "compute/gl/context.hpp"
#include "embedded/busy_comp.hpp"
#include "os/system.hpp"
#include "source/player.hpp"

namespace stereoscope::bench {
namespace {

using namespace std::chrono_literals;

// Long enough for the viewer to measure the refresh.
constexpr Duration warm_up = 1500ms;

/// OpenGL work of a chosen length. Where a display has no vertical blank, it stands in for the
/// wait of a pending flip.
class BusyWork {
 public:
  explicit BusyWork(Duration length)
      : program_(gl::make_compute_program(embedded::busy_comp)),
        result_(gl::make_device_buffer(sizeof(float))) {
    constexpr int attempts = 12;
    for (int attempt = 0; attempt < attempts; ++attempt) {
      const double share = to_milliseconds(time([&] {
                             queue();
                             glFinish();
                           })) /
                           to_milliseconds(length);
      if (attempt > 1 && std::abs(share - 1) < 0.03) return;
      rounds_ = static_cast<int>(std::clamp(rounds_ / share, 1.0, 1e8));
    }
    throw Error("this driver cannot be kept busy for {} ms at a time. Leave out --flip-ms.",
                to_milliseconds(length));
  }

  /// Does not block.
  void queue() const {
    glUseProgram(program_.get());
    glUniform1i(0, rounds_);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, result_.get());
    glDispatchCompute(1, 1, 1);
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
    glFlush();
    gl::check("queue its stand-in for a flip");
  }

 private:
  gl::Program program_;
  gl::Buffer result_;
  int rounds_ = 10'000;
};

/// Like a camera that writes by DMA, it costs the CPU nothing: each buffer is filled once.
class SteadyCamera final : public PairReader {
 public:
  explicit SteadyCamera(const Workload& workload) : workload_(workload) { info_ = workload.info(); }

 private:
  void fill(std::size_t index, std::uint8_t* buffer) override {
    if (filled_.insert(buffer).second) std::ranges::copy(workload_.bytes(index), buffer);
  }

  const Workload& workload_;
  std::set<const std::uint8_t*> filled_;
};

/// One run's figures, from the end of its warm-up.
class Run {
 public:
  Run(const Options& options, const BusyWork* flip)
      : flip_(flip), end_(start_ + from_milliseconds(1000 * options.seconds.value_or(3))) {}

  [[nodiscard]] TimePoint end() const { return end_; }

  void before_swap() {
    if (!cpu_at_start_ && Clock::now() >= start_) {
      start_ = Clock::now();
      cpu_at_start_ = process_cpu_time();
    }
    if (cpu_at_start_) cpu_in_swaps_ -= thread_cpu_time();
  }

  void after_swap() {
    if (cpu_at_start_) cpu_in_swaps_ += thread_cpu_time();
    if (flip_ != nullptr) flip_->queue();
  }

  void add_age(Duration age) {
    if (cpu_at_start_) ages_.add(age);
  }

  void add_wait(Duration wait) {
    if (cpu_at_start_) waits_.add(wait);
  }

  [[nodiscard]] std::vector<Figure> figures() const {
    const double elapsed_ms = to_milliseconds(Clock::now() - start_);
    const Duration cpu =
        cpu_at_start_ ? process_cpu_time() - *cpu_at_start_ - cpu_in_swaps_ : Duration();
    return {{"shown_fps", 1000 * static_cast<double>(ages_.count()) / elapsed_ms},
            {"age_mean_ms", ages_.mean()},
            {"age_p99_ms", ages_.percentile(0.99)},
            {"ready_p50_ms", waits_.percentile(0.5)},
            {"ready_p99_ms", waits_.percentile(0.99)},
            {"cpu_share", to_milliseconds(cpu) / elapsed_ms}};
  }

 private:
  const BusyWork* flip_;
  TimePoint start_ = Clock::now() + warm_up;
  TimePoint end_;
  std::optional<Duration> cpu_at_start_;
  Duration cpu_in_swaps_{};
  Samples ages_;
  Samples waits_;
};

/// Our engine in the classic loop's place, where OpenCV's CUDA modules cannot run.
class BlockingPipeline final : public ClassicLoop {
 public:
  explicit BlockingPipeline(StereoPipeline& pipeline) : pipeline_(pipeline) {}

  void process(const FramePair& pair) override {
    pipeline_.process(pair);
    pipeline_.finish_pair();
  }
  [[nodiscard]] EyeTextures textures() const override {
    return {pipeline_.texture(0), pipeline_.texture(1)};
  }

 private:
  StereoPipeline& pipeline_;
};

std::unique_ptr<ClassicLoop> classic_loop([[maybe_unused]] const Workload& workload,
                                          StereoPipeline& pipeline) {
#ifdef STEREOSCOPE_WITH_OPENCV_CUDA
  if (uses_cuda(pipeline.mode().engine)) return make_classic_loop(workload, ClassicKind::malvar);
#endif
  return std::make_unique<BlockingPipeline>(pipeline);
}

/// `arrivals` has those of the pairs that are not yet reported, by swap.
void add_reported_ages(PresentClock& clock, std::map<std::uint64_t, TimePoint>& arrivals,
                       Run& run) {
  while (const std::optional<PresentReport> report = clock.next_report()) {
    const auto arrival = arrivals.extract(report->swap);
    if (arrival && report->time) run.add_age(*report->time - arrival.mapped());
  }
}

/// Take the newest pair if there is one, process it, draw, swap, and go round again.
void run_classic(Run& run, ClassicLoop& loop, FrameSource& source, Window& window,
                 WorkQueue& queue) {
  struct InFlight {
    TimePoint arrival, taken, swapped;
    WorkQueue::Mark ready, shown;
  };
  std::deque<InFlight> in_flight;
  std::unique_ptr<PresentClock> clock = open_present_clock(window);
  // This loop waits for no fence.
  if (clock && clock->needs_fence()) clock.reset();
  std::map<std::uint64_t, TimePoint> arrivals;
  Painter painter;
  window.set_vsync(Vsync::on);
  for (std::uint64_t swap = 1; Clock::now() < run.end(); ++swap) {
    const TimePoint taken = Clock::now();
    const std::optional<FramePair> pair = source.take();
    if (pair) loop.process(*pair);
    const WorkQueue::Mark ready = pair ? queue.mark() : 0;
    painter.draw({loop.textures(), window.size()});
    run.before_swap();
    if (clock) clock->before_swap(swap);
    if (clock && pair) arrivals[swap] = pair->arrival;
    window.swap();
    run.after_swap();
    if (pair) {
      touch_back_buffer();
      in_flight.push_back({pair->arrival, taken, Clock::now(), ready, queue.mark()});
    }
    window.wait_events({});
    for (; !in_flight.empty() && queue.time_of(in_flight.front().shown); in_flight.pop_front()) {
      const InFlight& frame = in_flight.front();
      run.add_wait(queue.time_of(frame.ready).value() - frame.taken);
      if (!clock)
        run.add_age(std::max(queue.time_of(frame.shown).value(), frame.swapped) - frame.arrival);
    }
    if (clock) add_reported_ages(*clock, arrivals, run);
  }
}

std::vector<Figure> run_ours(Run& run, StereoCapture& capture, Window& window) {
  std::stop_source stop;
  Samples map_waits;
  std::optional<TimePoint> taken;
  capture.core().pipeline().spans().listen([&](const Span& span) {
    if (span.stage == Stage::age) run.add_age(span.duration());
    if (span.stage == Stage::map_wait) map_waits.add(span.duration());
    if (span.stage == Stage::upload && span.lane == Lane::left) taken = span.begin;
    if (span.stage == Stage::draw && taken)
      run.add_wait(span.begin - *std::exchange(taken, std::nullopt));
    if (Clock::now() >= run.end()) stop.request_stop();
  });
  Viewer viewer(window, capture, {[&] { run.before_swap(); }, [&] { run.after_swap(); }});
  viewer.run(stop.get_token());
  std::vector<Figure> figures = run.figures();
  if (map_waits.count() > 0) figures.push_back({"map_wait_p99_ms", map_waits.percentile(0.99)});
  const RefreshMeter& meter = viewer.pacer().meter();
  if (meter.has_refresh()) {
    figures.push_back({"refresh_ms", to_milliseconds(meter.period())});
    figures.push_back({"missed", static_cast<double>(viewer.pacer().missed_refreshes())});
  }
  return figures;
}

}  // namespace

std::vector<Row> measure_pacing(const Options& options, const Workload& workload, Window& window) {
  const std::unique_ptr<BusyWork> flip =
      options.flip_ms > 0 ? std::make_unique<BusyWork>(from_milliseconds(options.flip_ms))
                          : nullptr;
  // CUDA first, as the classic loop has it.
  const EngineKind engine =
      Machine::probe(true).candidates({options.engine}, Destination::host).front().engine;
  std::vector<Row> rows;
  for (const bool classic : {true, false}) {
    for (const double fps : {5.0, 59.94, 200.0}) {
      SteadyCamera camera(workload);
      StereoCapture capture =
          capture_of(std::make_unique<Player>(camera, PlayOptions{fps, true}), engine);
      StereoPipeline& pipeline = capture.core().pipeline();
      const std::unique_ptr<ClassicLoop> loop =
          classic ? classic_loop(workload, pipeline) : nullptr;
      Run run(options, flip.get());
      Row row{fmt::format("{}/{}fps", classic ? "classic" : name_of(engine), fps),
              workload.format().size};
      if (classic) {
        capture.core().keep_running();
        run_classic(run, *loop, capture.core().source(), window, pipeline.gl_queue());
        row.figures = run.figures();
      } else {
        row.figures = run_ours(run, capture, window);
      }
      pipeline.gl_queue().finish();
      rows.push_back(row);
    }
  }
  return rows;
}

}  // namespace stereoscope::bench
