// The first release's interface, as a client of StereoCapture.
#include <algorithm>
#include <stereoscope/stereoscope.hpp>

#include "capture/capture_core.hpp"

namespace stereoscope {
namespace {

Options to_options(const std::vector<std::string>& sources, const Settings& settings) {
  Options options = parse_options(settings.options, sources);
  // A window's saved settings may hold these.
  options.recording.file.clear();
  options.recording.keep_seconds = 0;
  return options;
}

CaptureSetup to_setup(const Settings& settings) {
  constexpr std::array destinations{Destination::host, Destination::device, Destination::textures};
  return {destinations.at(static_cast<std::size_t>(settings.output)), settings.gl_loader,
          settings.real_time};
}

Picture to_picture(const EyeImage& eye) {
  // NOLINTNEXTLINE(*-const-cast): the memory is writable, and nobody else sees it
  auto* pixels = const_cast<std::uint8_t*>(eye.pixels);
  return {eye.size.width, eye.size.height, eye.depth, pixels, eye.stride, eye.texture};
}

}  // namespace

inline namespace v1 {

class STEREOSCOPE_INTERNAL Pipeline::State {
 public:
  explicit State(StereoCapture opened) : capture(std::move(opened)) {}

  /// Lets go of the last pair first, so that the next one takes its memory.
  template <typename Take>
  std::optional<Pair> replace_pair(const Take& take) {
    held_.reset();
    held_ = take();
    if (!held_) return std::nullopt;
    return Pair{to_picture(held_->left), to_picture(held_->right), held_->index,
                static_cast<CUstream_st*>(held_->stream)};
  }

  StereoCapture capture;

 private:
  std::optional<StereoPair> held_;
};

Pipeline Pipeline::open(const std::vector<std::string>& sources, const Settings& settings) {
  Pipeline pipeline(
      std::make_unique<State>(StereoCapture(to_options(sources, settings), to_setup(settings))));
  // Here, pairs start to come before the first `next`.
  CaptureCore& core = pipeline.state_->capture.core();
  const log::Scope log(core.log());
  core.keep_running();
  return pipeline;
}

Pipeline Pipeline::for_frames(const FrameLayout& layout, const Settings& settings) {
  const FrameFormat format{{layout.width, layout.height}, layout.pixel_format, layout.stride};
  Options options = to_options({}, settings);
  // A config's stride is that of some file, and would lead past the end of the program's frames.
  const auto is_stride = [](const std::string& word) { return word.starts_with("--stride"); };
  if (layout.stride == 0 && std::ranges::none_of(settings.options, is_stride) &&
      std::exchange(options.files.raw.stride, 0) > 0)
    log::warn("a config's stride has no effect on pushed frames. Give it in the FrameLayout");
  return Pipeline(std::make_unique<State>(StereoCapture(format, options, to_setup(settings))));
}

Pipeline::Pipeline(std::unique_ptr<State> state) : state_(std::move(state)) {}
Pipeline::Pipeline(Pipeline&& other) noexcept = default;
Pipeline& Pipeline::operator=(Pipeline&& other) noexcept = default;
Pipeline::~Pipeline() = default;

std::optional<Pair> Pipeline::next(std::chrono::milliseconds timeout) {
  return state_->replace_pair([&] { return state_->capture.next(timeout); });
}

bool Pipeline::finished() const { return state_->capture.finished(); }

Pair Pipeline::push(const void* left, const void* right) {
  return *state_->replace_pair([&] { return state_->capture.push(left, right); });
}

std::string Pipeline::mode() const { return state_->capture.mode(); }

}  // namespace v1
}  // namespace stereoscope
