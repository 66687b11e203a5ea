#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "apps/bench/baselines.hpp"
#include "apps/bench/measuring.hpp"
#include "apps/bench/suites.hpp"
#include "base/error.hpp"
#include "base/log.hpp"
#include "compute/maths/remap_plan.hpp"

namespace stereoscope::bench {
namespace {

using Pairs = std::vector<FramePair>;
using Process = std::function<Duration(const FramePair&)>;
using Read = std::function<Image(std::size_t eye)>;

// The kernels of the cpu engine and OpenCV's CPU code are compared on equal, modest terms.
constexpr int cpu_kernel_threads = 2;

constexpr std::array paces{Pace::back_to_back, Pace::camera};

std::string row_name(Pace pace, const std::string& work) {
  return pace == Pace::camera ? "paced/" + work : work;
}

/// OpenCV's bilinear cvtColor and its fixed-point remap, on the CPU.
class OpenCvCpu {
 public:
  explicit OpenCvCpu(const Workload& workload) : size_(workload.format().size) {
    for (std::size_t index = 0; index < max_eyes; ++index) {
      const RemapTable& table = workload.table(index);
      Eye& eye = eyes_.at(index);
      cv::convertMaps(cv::Mat(table.x).reshape(1, size_.height),
                      cv::Mat(table.y).reshape(1, size_.height), eye.whole, eye.fraction, CV_16SC2);
    }
  }

  void process(const FramePair& pair) {
    for (std::size_t index = 0; index < max_eyes; ++index) {
      const Frame& frame = pair.eyes.at(index);
      Eye& eye = eyes_.at(index);
      // Three channels, as most people use; OpenCV's name for RGGB is BG.
      cv::cvtColor(cv::Mat(size_.height, size_.width, CV_8UC1, frame.buffer.data() + frame.offset),
                   eye.colour, cv::COLOR_BayerBG2RGB);
      cv::remap(eye.colour, eye.rectified, eye.whole, eye.fraction, cv::INTER_LINEAR);
    }
  }

  [[nodiscard]] Image read(std::size_t eye) const {
    Image image(ImageFormat{size_});
    cv::Mat rgba(size_.height, size_.width, CV_8UC4, image.bytes.data());
    cv::cvtColor(eyes_.at(eye).rectified, rgba, cv::COLOR_RGB2RGBA);
    return image;
  }

 private:
  struct Eye {
    cv::Mat whole, fraction, colour, rectified;
  };

  Size size_;
  std::array<Eye, max_eyes> eyes_;
};

class LatencySuite {
 public:
  LatencySuite(const Options& options, const Workload& workload)
      : options_(options), workload_(workload) {}

  std::vector<Row> run() {
    for (const Pace pace : paces) add_floor(pace);
    for (const Pace pace : paces) add_classic(pace);
    for (const EngineKind engine : all_values<EngineKind>()) add_pipelines(engine);
    for (const EngineKind engine : all_values<EngineKind>()) add_kernels(engine);
    add_opencv_cpu();
    return rows_;
  }

 private:
  [[nodiscard]] bool wanted(const std::string& name) const { return is_wanted(options_, name); }

  [[nodiscard]] bool usable(EngineKind engine) const {
    return machine_.problem_with(engine).empty() && options_.engine.value_or(engine) == engine;
  }

  void add(const std::string& name, double p50, double p99) {
    // The table comes only at the end, which with every engine is minutes away.
    log::info("{}: {:.3f} ms", name, p50);
    rows_.push_back({name, workload_.format().size, {{"p50_ms", p50}, {"p99_ms", p99}}});
  }

  /// How a row is run, and what it should make.
  struct Terms {
    Demosaic method;
    std::optional<Pace> drawn;  ///< For a row that draws on the canvas.
    Tolerance tolerance;
    Grade grade;
  };

  /// Times a row, then checks what it makes of each input.
  void add(const std::string& name, const Pairs& pairs, const Process& process, const Read& read,
           const Terms& terms) {
    const Samples samples = repeat(
        options_, [&](std::size_t turn) { return process(pairs[turn % pairs.size()]); },
        terms.drawn.value_or(Pace::back_to_back));
    for (const FramePair& pair : pairs) {
      process(pair);
      const std::array eyes{read(0), read(1)};
      for (std::size_t eye = 0; eye < max_eyes; ++eye) {
        workload_.check(name, eyes.at(eye), pair.eyes.at(eye), eye, terms.method, terms.tolerance,
                        terms.grade);
      }
      if (terms.drawn) canvas_.check(name, eyes);
    }
    add(name, samples.percentile(0.5), samples.percentile(0.99));
  }

  void add_floor(Pace pace) {
    const std::string name = row_name(pace, "floor");
    if (!wanted(name)) return;
    // CUDA uploads at full speed only from its own pool.
    StereoPipeline pipeline(
        workload_.setup(),
        {machine_.cuda.problem.empty() ? std::optional(EngineKind::cuda) : std::nullopt});
    const Pairs pairs = workload_.load(pipeline.pool());
    canvas_.show(pipeline, pairs.front());
    const auto draw_pair = [&](std::size_t /*turn*/) {
      return time([&] { canvas_.draw({pipeline.texture(0), pipeline.texture(1)}); });
    };
    const Samples draw = repeat(options_, draw_pair, pace);
    const auto upload_pair = [&, copy = bare_upload()](std::size_t turn) {
      return time([&] { copy(pairs[turn % pairs.size()]); });
    };
    const Samples upload = repeat(options_, upload_pair, pace);
    log::debug("{}: upload {:.3f} ms, draw {:.3f} ms", name, upload.percentile(0.5),
               draw.percentile(0.5));
    add(name, upload.percentile(0.5) + draw.percentile(0.5),
        upload.percentile(0.99) + draw.percentile(0.99));
  }

  std::function<void(const FramePair&)> bare_upload() {
#ifdef STEREOSCOPE_WITH_CUDA
    if (machine_.cuda.problem.empty()) return make_bare_upload(workload_);
#endif
    return [this, buffer = std::make_shared<gl::Buffer>(
                      gl::make_device_buffer(workload_.pair_bytes()))](const FramePair& pair) {
      gl::upload(*buffer, pair.eyes[0].buffer, 0, workload_.pair_bytes());
      gl_queue_.finish();
    };
  }

  void add_classic([[maybe_unused]] Pace pace) {
#ifdef STEREOSCOPE_WITH_OPENCV_CUDA
    for (const ClassicKind kind : all_values<ClassicKind>()) {
      const std::string name = row_name(pace, fmt::format("classic/{}", name_of(kind)));
      if (!wanted(name) || !machine_.cuda.problem.empty()) continue;
      FramePool pool(workload_.pair_bytes(), Workload::inputs,
                     make_backend(EngineKind::cuda, &gl_queue_)->allocator());
      const std::unique_ptr<ClassicLoop> loop = make_classic_loop(workload_, kind);
      const Process process = [&](const FramePair& pair) {
        return time([&] {
          loop->process(pair);
          canvas_.draw(loop->textures());
        });
      };
      // NPP has a demosaic of its own, which differs from bilinear by the input's noise.
      add(name, workload_.load(pool), process,
          [&](std::size_t eye) { return gl::read(loop->textures().at(eye)); },
          {kind == ClassicKind::malvar ? Demosaic::malvar : Demosaic::bilinear,
           pace,
           {kind == ClassicKind::npp ? 16 : 2, false}});
    }
#endif
  }

  /// Colour is timed in each engine's usual interop mode.
  [[nodiscard]] bool wanted_in_colour(const Mode& mode) const {
    return (mode.interop == Interop::surface || !uses_cuda(mode.engine)) &&
           wanted("colour/" + to_string(mode));
  }

  [[nodiscard]] std::vector<Mode> wanted_modes(EngineKind engine) const {
    std::vector<Mode> modes;
    for (const Interop interop : all_values<Interop>()) {
      for (const Demosaic method : all_values<Demosaic>()) {
        const Mode mode{engine, interop, method};
        if (usable(engine) && offers(engine, method) &&
            (wanted(row_name(Pace::camera, to_string(mode))) || wanted_in_colour(mode)) &&
            (uses_cuda(engine) || interop == Interop::host))
          modes.push_back(mode);
      }
    }
    return modes;
  }

  void add_pipelines(EngineKind engine) {
    const std::vector<Mode> modes = wanted_modes(engine);
    if (modes.empty()) return;
    StereoPipeline pipeline(workload_.setup(), {engine});
    const Pairs pairs = workload_.load(pipeline.pool());
    for (const Mode& mode : modes) {
      try {
        pipeline.reconfigure(mode);
      } catch (const Error& failure) {
        log::warn("leaving out {}: {}", to_string(mode), failure.what());
        continue;
      }
      const auto add_row = [&](const std::string& name, Pace pace, const ColourSettings& colour) {
        pipeline.set_colour(colour);
        add(
            name, pairs, [&](const FramePair& pair) { return canvas_.show(pipeline, pair); },
            [&](std::size_t eye) { return pipeline.read(eye); },
            {mode.demosaic, pace, {}, pipeline.grader().grade(0)});
      };
      for (const Pace pace : paces) {
        if (const std::string name = row_name(pace, to_string(mode)); wanted(name))
          add_row(name, pace, {});
      }
      if (wanted_in_colour(mode))
        add_row("colour/" + to_string(mode), Pace::back_to_back, Workload::colour());
    }
  }

  void add_kernels(EngineKind engine) {
    for (const Demosaic method : all_values<Demosaic>()) {
      const std::string name = fmt::format("kernels/{}/{}", name_of(engine), name_of(method));
      if (!usable(engine) || !offers(engine, method) || !wanted(name)) continue;
      try {
        add_kernels(name, {engine, Interop::host, method});
      } catch (const Error& failure) {
        // Frames that are too large for an engine are no fault. Wrong pixels are.
        if (failure.kind() != ErrorKind::device || failure.option() != "engine") throw;
        log::warn("leaving out {}: {}", name, failure.what());
      }
    }
  }

  /// From the start of the first eye's kernels to the end of the last, by the queues' own clock.
  void add_kernels(const std::string& name, const Mode& mode) {
    const ThreadLimit limit(cpu_kernel_threads);
    const RawFormat& format = workload_.format();
    const std::unique_ptr<Backend> backend = make_backend(mode.engine, &gl_queue_);
    FramePool pool(workload_.pair_bytes(), Workload::inputs, backend->allocator());
    SpanRecorder unused;
    const auto target = backend->make_target(mode, Destination::host,
                                             {{{format.size}, {format.size}}, unused, &gl_queue_});
    std::array<std::unique_ptr<Engine>, max_eyes> engines;
    for (std::size_t eye = 0; eye < max_eyes; ++eye) {
      if (!plans_.at(eye))
        plans_.at(eye) = std::make_shared<RemapPlan>(workload_.table(eye), format.size);
      engines.at(eye) =
          engine_row(mode.engine)
              .make_engine({format, plans_.at(eye), mode.demosaic}, backend->queue(eye));
    }
    const Process process = [&](const FramePair& pair) {
      for (std::size_t eye = 0; eye < max_eyes; ++eye) engines.at(eye)->upload(pair.eyes.at(eye));
      for (std::size_t eye = 0; eye < max_eyes; ++eye) backend->queue(eye).finish();
      const WorkQueue::Mark begin = backend->queue(0).mark();
      std::array<WorkQueue::Mark, max_eyes> ends{};
      for (std::size_t eye = 0; eye < max_eyes; ++eye) {
        engines.at(eye)->render(target->surface(eye));
        ends.at(eye) = backend->queue(eye).mark();
      }
      for (std::size_t eye = 0; eye < max_eyes; ++eye) backend->queue(eye).finish();
      const TimePoint start = backend->queue(0).time_of(begin).value();
      return std::max(backend->queue(0).time_of(ends[0]).value(),
                      backend->queue(1).time_of(ends[1]).value()) -
             start;
    };
    const Read read = [&](std::size_t eye) {
      target->publish();
      return target->read(eye);
    };
    add(name, workload_.load(pool), process, read, {mode.demosaic});
  }

  void add_opencv_cpu() {
    const std::string name = "kernels/opencv-cpu/bilinear";
    if (!usable(EngineKind::cpu) || !wanted(name)) return;
    const ThreadLimit limit(cpu_kernel_threads);
    FramePool pool(workload_.pair_bytes(), Workload::inputs);
    OpenCvCpu opencv(workload_);
    add(
        name, workload_.load(pool),
        [&](const FramePair& pair) { return time([&] { opencv.process(pair); }); },
        [&](std::size_t eye) { return opencv.read(eye); }, {Demosaic::bilinear, {}, {2, false}});
  }

  const Options& options_;
  const Workload& workload_;
  Machine machine_ = Machine::probe(true);
  Canvas canvas_;
  gl::Queue gl_queue_;
  std::array<std::shared_ptr<const RemapPlan>, max_eyes> plans_;
  std::vector<Row> rows_;
};

}  // namespace

std::vector<Row> measure_latency(const Options& options, const Workload& workload) {
  return LatencySuite(options, workload).run();
}

}  // namespace stereoscope::bench
