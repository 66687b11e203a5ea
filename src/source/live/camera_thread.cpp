#include "source/live/camera_thread.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "base/error.hpp"
#include "base/log.hpp"
#include "os/thread.hpp"

namespace stereoscope {
namespace {

using namespace std::chrono_literals;

constexpr Duration longest_wait = 50ms;
constexpr Duration first_back_off = 100ms;
constexpr Duration longest_back_off = 2s;
constexpr Duration tolerated_silence = 2s;

/// With one exposure and one gain. Automatic exposure leaves the first empty.
CameraSettings settings_for_eye(CameraSettings settings, std::size_t eye) {
  if (eye == 1 && settings.right_exposure_us) settings.exposure_us = settings.right_exposure_us;
  if (eye == 1 && settings.right_gain) settings.gain = settings.right_gain;
  if (settings.auto_exposure) settings.exposure_us.reset();
  settings.right_exposure_us = settings.right_gain = std::nullopt;
  return settings;
}

/// Settings that undo a change, part of which may have been made. Leaving a field empty would not.
CameraSettings settings_to_undo(const CameraSettings& change, CameraSettings before,
                                const CameraState& state) {
  if (change.exposure_us && !before.exposure_us) before.exposure_us = state.exposure_us;
  if (change.gain && !before.gain) before.gain = state.gain;
  if (change.fps && !before.fps) before.fps = state.fps;
  if (change.region && !before.region) before.region = state.region;
  if (change.trigger && !before.trigger) before.trigger = state.trigger;
  if (!change.pixel_format.empty() && before.pixel_format.empty())
    before.pixel_format = state.pixel_format;
  return before;
}

/// The same moments for every camera, so that software triggers fall together.
TimePoint next_multiple(Duration period) {
  return TimePoint((Clock::now().time_since_epoch() / period + 1) * period);
}

/// Cameras round, and clamp to what they can do.
bool differs_from_request(const CameraSettings& asked, const CameraState& state) {
  const auto differs = [](std::optional<double> wanted, std::optional<double> got) {
    return wanted && got && std::abs(*got - *wanted) > 0.05 * std::abs(*wanted);
  };
  return differs(asked.exposure_us, state.exposure_us) || differs(asked.gain, state.gain) ||
         differs(asked.fps, state.fps) ||
         (asked.region ? *asked.region != state.region
                       : asked.size.value_or(state.region.size) != state.region.size);
}

/// The options that were given and that the camera has no control for.
std::vector<std::string> without_control(const CameraSettings& asked, const CameraState& state) {
  std::vector<std::string> options;
  if (asked.exposure_us && !state.exposure_us) options.emplace_back("--exposure");
  if (asked.auto_exposure && !state.exposure_us) options.emplace_back("--exposure auto");
  if (asked.gain && !state.gain) options.emplace_back("--gain");
  if (asked.fps && !state.fps && state.trigger == Trigger::free) options.emplace_back("--fps");
  return options;
}

}  // namespace

bool needs_restart(CameraSettings from, const CameraSettings& to) {
  from.exposure_us = to.exposure_us;
  from.right_exposure_us = to.right_exposure_us;
  from.auto_exposure = to.auto_exposure;
  from.gain = to.gain;
  from.right_gain = to.right_gain;
  return from != to;
}

CameraThread::CameraThread(std::string label, std::size_t eye, CameraOpener open,
                           const CameraSettings& settings)
    : label_(std::move(label)),
      eye_(eye),
      open_(std::move(open)),
      camera_(open_()),
      identity_(camera_->identity()),
      wanted_(settings) {
  configure(settings);
}

void CameraThread::start(FramePool& pool, Listener listener) {
  pool_ = &pool;
  listener_ = std::move(listener);
  thread_ = start_thread([this](const std::stop_token& stop) { run(stop); });
}

void CameraThread::run(const std::stop_token& stop) {
  const ErrorScope errors(ErrorKind::camera);
  while (!stop.stop_requested()) {
    try {
      if (!camera_) reopen();
      apply_change();
      apply_exposure();
      if (!streaming_ && state_.buffer_bytes > pool_.load()->buffer_bytes()) {
        // Its frames have outgrown the pool, whose owner will start it again with another.
        std::unique_lock lock(mutex_);
        changed_.wait(lock, stop, [this] { return changing_ || wanted_exposure_us_; });
        continue;
      }
      if (!streaming_) start_streaming();
      receive();
    } catch (const std::exception& failure) {
      set_problem(failure.what());
      std::unique_lock lock(mutex_);
      lost_ = true;
      lock.unlock();
      camera_.reset();
      streaming_ = false;
      back_off_ = std::clamp(2 * back_off_, first_back_off, longest_back_off);
      lock.lock();
      changed_.wait_for(lock, stop, back_off_, [] { return false; });
    }
  }
  if (std::exchange(streaming_, false)) camera_->stop();
}

void CameraThread::reopen() {
  camera_ = open_();
  // Before it is given any setting: addresses and device numbers get swapped.
  if (const std::string found = camera_->identity(); found != identity_) {
    throw Error("{} answers in place of {}. Connect that again, or start anew to use this one.",
                found, identity_);
  }
  configure(applied_);
  ++reopenings_;
  const std::scoped_lock lock(mutex_);
  lost_ = false;
}

void CameraThread::apply_change() {
  std::unique_lock lock(mutex_);
  if (!changing_) return;
  const CameraSettings settings = wanted_;
  lock.unlock();
  if (needs_restart(applied_, settings) && std::exchange(streaming_, false)) camera_->stop();
  try {
    configure(settings);
  } catch (const Error& refusal) {
    log::warn("{}: {} Going back to the settings before.", label_, refusal.what());
    const CameraSettings before = settings_to_undo(settings, applied_, state_);
    listener_.on_refusal(before);
    configure(before);
  }
  lock.lock();
  changing_ = wanted_ != applied_;
}

void CameraThread::apply_exposure() {
  std::unique_lock lock(mutex_);
  const std::optional<double> wanted = wanted_exposure_us_;
  // A change may be the one that starts automatic exposure, so it comes first.
  if (!wanted || changing_) return;
  lock.unlock();
  std::optional<double> got;
  // A refusal is no reason to reopen the camera. One that is gone soon shows by its silence.
  log::try_quietly([&] { got = camera_->set_exposure(*wanted); });
  if (got) automatic_us_ = got;
  // More than a camera's rounding.
  const bool ignored = !got || std::abs(*got - *wanted) > 100 + 0.25 * *wanted;
  if (ignored && !std::exchange(warned_of_exposure_, true)) {
    log::warn("{}: {} did not take an exposure of {:.0f} us, so the eyes may differ in brightness",
              label_, state_.name, *wanted);
  }
  lock.lock();
  if (got) state_.exposure_us = got;
  if (wanted_exposure_us_ == wanted) wanted_exposure_us_.reset();
}

void CameraThread::configure(const CameraSettings& both_eyes) {
  const CameraSettings settings = settings_for_eye(both_eyes, eye_);
  CameraSettings sent = settings;
  // A camera that was reopened has forgotten it.
  if (settings.auto_exposure) sent.exposure_us = automatic_us_;
  CameraState state = camera_->configure(sent);
  if (!settings.auto_exposure) automatic_us_.reset();
  if (state.trigger == Trigger::software) state.fps = settings.fps.value_or(usual_trigger_hz);
  if (differs_from_request(settings, state)) {
    log::warn("{}: {} cannot do all that was asked; it has {}", label_, state.name,
              to_string(state));
  } else {
    log::info("{}: {} has {}", label_, state.name, to_string(state));
  }
  for (const std::string& option : without_control(settings, state)) {
    log::warn(
        "{}: {} has no common control for {}, so that has no effect. Give the camera's own with "
        "--set.",
        label_, state.name, option);
  }
  applied_ = both_eyes;
  if (streaming_) state.format = state_.format;
  const std::scoped_lock lock(mutex_);
  state_ = std::move(state);
}

void CameraThread::start_streaming() {
  period_ = state_.fps > 0 ? std::optional(period_of(*state_.fps)) : std::nullopt;
  listener_.on_start(period_);
  camera_->start(*pool_);
  streaming_ = true;
  last_activity_ = Clock::now();
  next_trigger_ = state_.trigger == Trigger::software ? next_multiple(*period_) : TimePoint::max();
}

void CameraThread::receive() {
  if (Clock::now() >= next_trigger_) {
    camera_->fire_trigger();
    next_trigger_ = next_multiple(*period_);
  }
  Grab grab = camera_->next(*pool_, std::min(Clock::now() + longest_wait, next_trigger_));
  if (grab.result == Grab::Result::changed) {
    streaming_ = false;
    camera_->stop();
    return configure(applied_);
  }
  if (grab.result != Grab::Result::nothing) {
    track_damage(grab);
    return listener_.on_grab(std::move(grab));
  }
  // A trigger line may be silent for as long as it likes.
  const Duration frame_time = std::max(period_.value_or(Duration()),
                                       from_milliseconds(state_.exposure_us.value_or(0) / 1000));
  if (state_.trigger != Trigger::line && !camera_->may_fall_silent() &&
      Clock::now() - last_activity_ > tolerated_silence + 3 * frame_time) {
    throw Error("{} sends no frames. Check its cable, its trigger and the firewall.", state_.name);
  }
}

void CameraThread::track_damage(const Grab& grab) {
  last_activity_ = Clock::now();
  using enum Grab::Result;
  if (grab.result == no_buffer || grab.result == mistimed || grab.result == ended) return;
  back_off_ = {};
  const bool whole = grab.result == Grab::Result::frame;
  recent_damage_ = recent_damage_ << 1 | (whole ? 0 : 1);
  constexpr int heavy_damage = 8;
  if (std::popcount(recent_damage_) >= heavy_damage) {
    set_problem(fmt::format("{} delivers many damaged frames: {}.", state_.name,
                            camera_->remedy_for_damage()));
  } else if (whole && recent_damage_ == 0) {
    set_problem({});
  }
  // Only a frame shows whether a camera pads its rows.
  if (whole && grab.frame.format != state_.format) {
    const std::scoped_lock lock(mutex_);
    state_.format = grab.frame.format;
  }
}

void CameraThread::set_problem(const std::string& problem) {
  {
    const std::scoped_lock lock(mutex_);
    if (std::exchange(problem_, problem) == problem) return;
  }
  if (problem.empty()) return log::info("{}: frames arrive whole again", label_);
  log::warn("{}: {}", label_, problem);
  listener_.on_fault(fmt::format("{}: {}", label_, problem));
}

void CameraThread::change(const CameraSettings& settings) {
  const std::scoped_lock lock(mutex_);
  wanted_ = settings;
  if (!settings.auto_exposure) wanted_exposure_us_.reset();
  changing_ = true;
  changed_.notify_all();
}

void CameraThread::expose(double microseconds) {
  const std::scoped_lock lock(mutex_);
  wanted_exposure_us_ = microseconds;
  changed_.notify_all();
}

CameraState CameraThread::state() const {
  const std::scoped_lock lock(mutex_);
  return state_;
}

bool CameraThread::up_to_date() const {
  const std::scoped_lock lock(mutex_);
  return !changing_ && !wanted_exposure_us_ && !lost_;
}

std::string CameraThread::problem() const {
  const std::scoped_lock lock(mutex_);
  return problem_;
}

}  // namespace stereoscope
