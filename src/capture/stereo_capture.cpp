#include <algorithm>

#include "base/error.hpp"
#include "capture/capture_core.hpp"
#include "compute/gl/borrowed_state.hpp"
#include "compute/gl/context.hpp"

namespace stereoscope {
namespace {

bool uses_callers_gl(const CaptureSetup& setup) {
  return setup.gl_loader != nullptr &&
         (setup.destination == Destination::host || setup.destination == Destination::textures);
}

/// For the length of a public call: the capture's log, and the caller's OpenGL state kept safe.
struct PublicCall {
  explicit PublicCall(const CaptureCore& core)
      : log(core.log()), gl_state(uses_callers_gl(core.setup())) {}

  log::Scope log;
  gl::BorrowedState gl_state;
};

template <typename Make>
std::unique_ptr<CaptureCore> prepared(Options options, const CaptureSetup& setup,
                                      const Make& make) {
  const log::Scope log(log_context(options, setup));
  if (setup.destination == Destination::textures && setup.gl_loader == nullptr)
    throw UsageError("textures need OpenGL. Set gl_loader, to glfwGetProcAddress for example.");
  // A window's saved settings may hold these.
  options.mode.mosaic = options.histogram = false;
  if (uses_callers_gl(setup)) gl::load(setup.gl_loader);
  const gl::BorrowedState gl_state(uses_callers_gl(setup));
  std::unique_ptr<CaptureCore> core = make(options);
  core->prepare(uses_callers_gl(setup));
  return core;
}

}  // namespace

StereoCapture::StereoCapture(const Options& options, const CaptureSetup& setup)
    : core_(prepared(options, setup, [&](const Options& used) {
        return std::make_unique<CaptureCore>(used, setup);
      })) {}

StereoCapture::StereoCapture(const FrameFormat& frames, const Options& options,
                             const CaptureSetup& setup)
    : core_(prepared(options, setup, [&](const Options& used) {
        return std::make_unique<CaptureCore>(frames, used, setup);
      })) {}

StereoCapture::StereoCapture(std::unique_ptr<CaptureCore> core) : core_(std::move(core)) {}
StereoCapture::StereoCapture(StereoCapture&& other) noexcept = default;

StereoCapture& StereoCapture::operator=(StereoCapture&& other) noexcept {
  const StereoCapture old(std::exchange(core_, std::move(other.core_)));
  return *this;
}

StereoCapture::~StereoCapture() {
  const log::Scope log(core_ ? core_->log() : nullptr);
  core_.reset();
}

std::optional<StereoPair> StereoCapture::next(std::chrono::milliseconds timeout,
                                              const std::stop_token& stop) {
  const PublicCall call(*core_);
  core_->check_leases();
  // milliseconds::max() would overflow the clock.
  constexpr std::chrono::milliseconds for_ever = std::chrono::years(100);
  const auto frames = core_->wait(Clock::now() + std::clamp(timeout, {}, for_ever), stop);
  core_->input().check_recording();
  return frames ? std::optional(core_->process(*frames)) : std::nullopt;
}

bool StereoCapture::finished() const { return core_->finished(); }

StereoPair StereoCapture::push(const void* left, const void* right,
                               std::optional<std::int64_t> time_ns) {
  const PublicCall call(*core_);
  core_->check_leases();
  FramePair frames = core_->copy_in(left, right);
  if (time_ns) frames.own_time = std::chrono::nanoseconds(*time_ns);
  return core_->process(frames);
}

Options StereoCapture::options() const { return core_->options(); }

void StereoCapture::set_options(const Options& options) {
  const PublicCall call(*core_);
  core_->set_options(options);
}

std::size_t StereoCapture::eyes() const { return core_->eyes(); }

const StereoGeometry& StereoCapture::geometry() const { return core_->geometry(); }

Size StereoCapture::picture_size(std::size_t eye) const { return core_->picture_size(eye); }

std::string StereoCapture::mode() const {
  const Mode& mode = core_->pipeline().mode();
  const bool interop = core_->setup().destination == Destination::textures;
  return fmt::format("{}/{}/{}", name_of(mode.engine), interop ? interop_name(mode) : "none",
                     name_of(mode.demosaic));
}

std::size_t StereoCapture::pair_count() const { return core_->input().pair_count(); }

void StereoCapture::finish_recording() {
  const log::Scope log(core_->log());
  core_->input().finish_recording();
}

void StereoCapture::seek(std::size_t index) { core_->seek(index); }

}  // namespace stereoscope
