#include <condition_variable>
#include <cstring>
#include <mutex>
#include <stereoscope/stereoscope.hpp>

#include "base/error.hpp"
#include "capture/input.hpp"
#include "capture/own_frames.hpp"
#include "compute/gl/borrowed_state.hpp"
#include "compute/gl/context.hpp"

namespace stereoscope {
namespace {

Options to_options(const std::vector<std::string>& sources, const Settings& settings) {
  Options options = parse_options(settings.options, sources);
  options.command = settings.real_time ? Command::view : Command::export_pairs;
  // A window's saved settings may hold these.
  options.mode.mosaic = options.histogram = false;
  options.recording.file.clear();
  options.recording.keep_seconds = 0;
  if (settings.output == Output::textures && settings.gl_loader == nullptr)
    throw Error("textures need OpenGL. Set gl_loader, to glfwGetProcAddress for example.");
  if (settings.output == Output::device) {
    options.mode.engine = options.mode.engine.value_or(EngineKind::cuda);
    if (!uses_cuda(*options.mode.engine))
      throw Error("the {} engine leaves nothing in CUDA memory. Use cuda or opencv.",
                  name_of(*options.mode.engine));
  }
  return options;
}

Destination destination_of(Output output) {
  if (output == Output::device) return Destination::device;
  return output == Output::textures ? Destination::textures : Destination::host;
}

}  // namespace

inline namespace v1 {

class [[gnu::visibility("hidden")]] Pipeline::State : Immovable {
 public:
  State(const Options& options, const Settings& settings,
        const std::optional<FrameLayout>& own_frames)
      : output_(settings.output),
        has_gl_(settings.gl_loader != nullptr && output_ != Output::device) {
    if (has_gl_) gl::load(settings.gl_loader);
    const gl::BorrowedState borrowed(has_gl_);
    if (own_frames) {
      pipeline_.emplace(completed(setup_for_own_frames(*own_frames, options)), options.mode);
      return;
    }
    input_.emplace(options);
    pipeline_.emplace(setup_for_source(), input_->options().mode);
    start_source();
  }

  std::optional<Pair> next(TimePoint deadline) {
    FrameSource& frames = source();
    const gl::BorrowedState borrowed(has_gl_);
    pipeline_->finish_pair();
    for (bool in_time = true; !frames.finished();) {
      if (const std::optional<FramePair> pair = frames.take()) return process(*pair);
      if (frames.reshaped()) reshape();
      if (!in_time) break;
      // A camera that changes its shape wakes nobody.
      std::unique_lock lock(mutex_);
      news_.wait_until(lock, std::min(deadline, Clock::now() + std::chrono::milliseconds(100)),
                       [this] { return std::exchange(has_news_, false); });
      in_time = Clock::now() < deadline;
    }
    return std::nullopt;
  }

  Pair push(const std::array<const void*, max_eyes>& frames) {
    if (input_) throw Error("this pipeline has a source. Call next, or make one with for_frames.");
    if (frames[0] == nullptr || frames[1] == nullptr) throw Error("push needs both eyes' frames.");
    const gl::BorrowedState borrowed(has_gl_);
    pipeline_->finish_pair();
    const BufferLease buffer = pipeline_->pool().acquire();
    FramePair pair{.index = pushed_++, .arrival = Clock::now()};
    for (std::size_t eye = 0; eye < max_eyes; ++eye) {
      const RawFormat& format = pipeline_->format(eye);
      pair.eyes.at(eye) = {buffer, eye * pipeline_->pool().buffer_bytes() / max_eyes, format};
      std::memcpy(buffer.data() + pair.eyes.at(eye).offset, frames.at(eye), format.used_bytes());
    }
    return process(pair);
  }

  [[nodiscard]] FrameSource& source() const {
    if (!input_) throw Error("this pipeline has no source. Call push, or make one with open.");
    return input_->source();
  }
  [[nodiscard]] bool finished() const { return input_ && input_->source().finished(); }

  [[nodiscard]] std::string mode() const {
    const Mode& mode = pipeline_->mode();
    return fmt::format("{}/{}/{}", name_of(mode.engine),
                       output_ == Output::textures ? interop_name(mode) : "none",
                       name_of(mode.demosaic));
  }

 private:
  [[nodiscard]] PipelineSetup completed(PipelineSetup setup) const {
    setup.destination = destination_of(output_);
    setup.has_gl_context = has_gl_;
    return setup;
  }

  [[nodiscard]] PipelineSetup setup_for_source() const {
    std::optional<Calibration> calibration = input_->calibration();
    if (!input_->options().mode.rectify) calibration.reset();
    return completed(input_->pipeline_setup(std::move(calibration)));
  }

  void start_source() {
    running_.emplace(input_->source(), pipeline_->pool(), [this] {
      const std::scoped_lock lock(mutex_);
      has_news_ = true;
      news_.notify_one();
    });
  }

  void reshape() {
    running_.reset();
    pipeline_->reshape(setup_for_source());
    start_source();
  }

  Pair process(const FramePair& frames) {
    lease_.reset();
    pipeline_->process(frames);
    lease_ = pipeline_->lease();
    return {picture(0), picture(1), frames.index, static_cast<CUstream_st*>(lease_->stream)};
  }

  [[nodiscard]] Picture picture(std::size_t eye) const {
    const auto& [format, pixels, texture] = lease_->eyes.at(eye);
    return {format.size.width,
            format.size.height,
            format.depth,
            pixels,
            pixels != nullptr ? format.row_bytes() : 0,
            texture};
  }

  Output output_;
  bool has_gl_;
  std::optional<Input> input_;
  std::optional<StereoPipeline> pipeline_;
  std::shared_ptr<const PairOutput> lease_;
  std::size_t pushed_ = 0;

  std::mutex mutex_;
  std::condition_variable news_;
  bool has_news_ = false;
  std::optional<RunningSource> running_;
};

Pipeline Pipeline::open(const std::vector<std::string>& sources, const Settings& settings) {
  const Options options = to_options(sources, settings);
  check_sources(options);
  return Pipeline(std::make_unique<State>(options, settings, std::nullopt));
}

Pipeline Pipeline::for_frames(const FrameLayout& layout, const Settings& settings) {
  return Pipeline(std::make_unique<State>(to_options({}, settings), settings, layout));
}

Pipeline::Pipeline(std::unique_ptr<State> state) : state_(std::move(state)) {}
Pipeline::Pipeline(Pipeline&& other) noexcept = default;
Pipeline& Pipeline::operator=(Pipeline&& other) noexcept = default;
Pipeline::~Pipeline() = default;

std::optional<Pair> Pipeline::next(std::chrono::milliseconds timeout) {
  // milliseconds::max() would overflow the clock.
  constexpr std::chrono::milliseconds for_ever = std::chrono::years(100);
  return state_->next(Clock::now() + std::clamp(timeout, {}, for_ever));
}

bool Pipeline::finished() const { return state_->finished(); }

Pair Pipeline::push(const void* left, const void* right) { return state_->push({left, right}); }

std::string Pipeline::mode() const { return state_->mode(); }

}  // namespace v1
}  // namespace stereoscope
