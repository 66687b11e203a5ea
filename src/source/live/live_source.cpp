#include "source/live/live_source.hpp"

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "base/log.hpp"
#include "base/vectors.hpp"
#include "io/frames/interleaved_format.hpp"

namespace stereoscope {
namespace {

using namespace std::chrono_literals;

// Below this, the host's own hiccups would make the mark flicker.
constexpr Duration least_stale_age = 50ms;
constexpr Duration period_if_unknown = 333ms;
constexpr double rate_accuracy = 0.05;

std::string_view cause_of(Grab::Result result) {
  if (result == Grab::Result::mistimed) return "out_of_order";
  return result == Grab::Result::too_short ? "short" : "damaged";
}

void check_split(std::optional<Split> split, std::size_t cameras) {
  if (!split || (cameras == 1 && split != Split::alternate)) return;
  throw UsageError(
      {.option = "split"},
      "with cameras, --split is side-by-side, top-bottom or columns, for one that holds both eyes");
}

void check_eye_values(const CameraSettings& settings, std::size_t cameras) {
  if (cameras > 1 || (!settings.right_exposure_us && !settings.right_gain)) return;
  const std::string_view option = settings.right_gain ? "gain" : "exposure";
  throw UsageError({.option = option}, "--{} LEFT,RIGHT needs two cameras. Give one value", option);
}

}  // namespace

LiveSource::LiveSource(const std::vector<CameraOpener>& openers, LiveOptions options)
    : options_(std::move(options)), pairer_(openers.size(), options_.pairing, options_.stamped) {
  const ErrorScope errors(ErrorKind::camera);
  check_split(options_.split, openers.size());
  check_eye_values(options_.settings, openers.size());
  for (const CameraOpener& opener : openers) {
    threads_.emplace_back(
        openers.size() > 1 ? fmt::format("{} camera", eye_name(threads_.size())) : "camera",
        threads_.size(), opener, options_.settings);
  }
  if (threads_.size() > 1 && threads_[0].identity() == threads_[1].identity()) {
    throw Error("both sources are {}. Name two cameras, or one with --split.",
                threads_[0].state().name);
  }
  for (const CameraThread& thread : threads_) {
    const CameraState state = thread.state();
    if (!interleaved_format_named(state.pixel_format)) continue;
    if (threads_.size() > 1 || options_.split.value_or(Split::columns) != Split::columns) {
      throw UsageError(
          "{} sends {}, which holds both eyes. Name that camera alone and without --split, or give "
          "another --pixel-format",
          state.name, state.pixel_format);
    }
    options_.split = Split::columns;
  }
  if (threads_.size() > 1) return;
  const CameraState state = threads_[0].state();
  const StatedLayout layout = choose_layout(options_.split, state.layout, state.name);
  check_split(layout.split, 1);
  options_.split = layout.split;
  right_first_ = layout.right_first;
}

SourceInfo LiveSource::info() const {
  SourceInfo info;
  for (const CameraState& state : states()) {
    EyeInfo eye{state.format, 0, state.name, std::nullopt, {state.region.x, state.region.y}};
    eye.frame_id = state.frame_id;
    if (eye.format.bits > 8 && !is_packed(eye.format.packing))
      eye.format.packing = options_.packing.value_or(eye.format.packing);
    if (eye.format.pattern != Pattern::rgb)
      eye.format.pattern = options_.patterns.at(info.eyes.size()).value_or(eye.format.pattern);
    info.eyes.push_back(eye);
    info.buffer_bytes = std::max(info.buffer_bytes, state.buffer_bytes);
    // Pairs come at the slower camera's rate.
    if (state.fps) info.fps = std::min(*state.fps, info.fps.value_or(*state.fps));
  }
  if (options_.split) {
    info.eyes = split_frame(info.eyes.front(), *options_.split, right_first_);
    Pattern& right = info.eyes[1].format.pattern;
    if (options_.patterns[1] != options_.patterns[0] && right != Pattern::rgb)
      right = options_.patterns[1].value_or(right);
  }
  // The pipeline holds the pair on screen and the one before.
  info.buffers = threads_.size() * (Camera::most_buffers + options_.queue + 3) +
                 (threads_.size() > 1 ? Pairer::most_waiting : 2);
  return info;
}

bool LiveSource::up_to_date() const {
  return std::ranges::all_of(threads_, &CameraThread::up_to_date);
}

std::shared_ptr<const StoredCalibration> LiveSource::calibration() const {
  return options_.calibration ? options_.calibration() : nullptr;
}

bool LiveSource::reshaped() const {
  // Stopping a lost camera would block, and until it is back there is nothing to show.
  if (!up_to_date()) return false;
  const SourceInfo now = info();
  return now.buffer_bytes > shape_.buffer_bytes || !have_same_frames(now.eyes, shape_.eyes) ||
         calibration() != calibration_ ||
         !std::ranges::equal(now.eyes, shape_.eyes, {}, &EyeInfo::frame_id, &EyeInfo::frame_id);
}

void LiveSource::start(FramePool& pool, std::function<void()> on_news) {
  on_news_ = std::move(on_news);
  shape_ = info();
  camera_formats_ = transformed(states(), &CameraState::format);
  calibration_ = calibration();
  last_pair_.reset();
  // Only the frames show the true rate, so a recording leaves it to their times.
  shape_.fps.reset();
  if (tap() != nullptr) tap()->on_start(shape_);
  for (std::size_t camera = 0; camera < threads_.size(); ++camera) {
    const auto on_start = [this, camera](std::optional<Duration> period) {
      const std::scoped_lock lock(mutex_);
      pairer_.restart(camera, period);
    };
    threads_[camera].start(
        pool, {on_start, [this, camera](Grab grab) { receive(camera, std::move(grab)); },
               [this](const CameraSettings& good) { change(good); },
               [this](const std::string& problem) {
                 if (tap() != nullptr) tap()->on_fault(problem);
               }});
  }
}

void LiveSource::stop() {
  for (CameraThread& thread : threads_) thread.request_stop();
  for (CameraThread& thread : threads_) thread.join();
  const std::scoped_lock lock(mutex_);
  for (std::size_t camera = 0; camera < threads_.size(); ++camera)
    pairer_.restart(camera, std::nullopt);
  queue_.clear();
}

void LiveSource::set_pool(FramePool& pool) {
  for (CameraThread& thread : threads_) thread.set_pool(pool);
}

void LiveSource::receive(std::size_t camera, Grab grab) {
  if (const Frame& frame = grab.frame; frame.buffer && options_.split == Split::columns)
    separate_columns(frame.format, frame.buffer.data() + frame.offset);
  std::unique_lock lock(mutex_);
  if (grab.result == Grab::Result::ended) {
    ended_ = true;
    lock.unlock();
    return on_news_();
  }
  // A frame that found no buffer shows as a gap in the ids.
  if (grab.result == Grab::Result::no_buffer) return;
  if (grab.result != Grab::Result::frame)
    return pairer_.reject(camera, std::string(cause_of(grab.result)));
  if (grab.frame.format != camera_formats_[camera] || calibration() != calibration_) return;
  last_frame_.at(camera) = grab.frame.stamp.arrival;
  std::optional<FramePair> pair = pairer_.add(camera, std::move(grab.frame));
  log_time_source();
  const std::string problem = pairer_.problem();
  if (!std::exchange(warned_of_pairing_, !problem.empty()) && !problem.empty())
    log::warn("nothing pairs: {}", problem);
  if (!pair) return;
  const bool news = deliver(std::move(*pair));
  const std::optional<FramePair> sample = std::exchange(to_measure_, std::nullopt);
  lock.unlock();
  if (news) on_news_();
  if (tap() != nullptr) feed_tap();
  // Last, so that it does not delay the pair.
  if (sample) adjust_exposure(*sample);
}

void LiveSource::adjust_exposure(const FramePair& pair) {
  const Brightness seen = measure_brightness(pair);
  const std::scoped_lock lock(mutex_);
  if (!options_.settings.auto_exposure || !up_to_date()) return;
  std::vector<CameraState> cameras;
  double now_us = 0;
  for (const CameraThread& thread : threads_) {
    const std::optional<double> own = cameras.emplace_back(thread.state()).exposure_us;
    if (!own) return;  // Its thread has said so.
    // The brighter eye was measured, and until the first step the cameras may differ.
    now_us = std::max(now_us, *own);
  }
  const std::optional<double> next =
      exposure_.next_us(seen, now_us, exposure_limits_us(cameras, rate_to_keep(cameras)));
  if (!next) return;
  log::debug("the mean is {:.0f}% of white, so the exposure goes to {:.0f} us", 100 * seen.mean,
             *next);
  for (CameraThread& thread : threads_) thread.expose(*next);
}

double LiveSource::rate_to_keep(const std::vector<CameraState>& cameras) {
  constexpr double rate_if_unknown = 30;
  if (const double asked = options_.settings.fps.value_or(0); asked > 0) return asked;
  if (!stated_rate_) stated_rate_ = std::ranges::max(cameras, {}, &CameraState::fps).fps;
  if (stated_rate_) return *stated_rate_;
  const std::optional<Duration> period = pairer_.steady_period(0);
  return period ? 1000 / to_milliseconds(*period) : rate_if_unknown;
}

void LiveSource::log_time_source() {
  const std::optional<TimeSource> source = pairer_.time_source();
  if (std::exchange(logged_time_source_, source) == source) return;
  if (source == TimeSource::arrival) {
    log::warn(
        "pairing rests on arrival times alone, as the cameras' clocks cannot both be read. If one "
        "camera delivers half a period later than the other, every pair is a frame off. Give both "
        "the same exposure and equal links.");
  } else if (source != TimeSource::stamp) {
    log::info("pairing by {}", source == TimeSource::exposure ? "the moment of exposure"
                                                              : "the driver's timestamps");
  }
}

void LiveSource::feed_tap() {
  const std::scoped_lock in_order(tap_mutex_);
  for (std::unique_lock lock(mutex_); !untapped_.empty(); untapped_.pop_front()) {
    const FramePair& pair = untapped_.front();
    lock.unlock();
    tap()->on_pair(pair);
    lock.lock();
  }
}

bool LiveSource::deliver(FramePair pair) {
  last_pair_ = pair.arrival;
  skew_ = pair.skew;
  if (threads_.size() > 1) skews_.add(std::chrono::abs(pair.skew));
  if (options_.limit > 0 && delivered_ == options_.limit) return false;
  if (options_.split) pair.eyes[1] = pair.eyes[0];
  for (std::size_t eye = 0; eye < shape_.eyes.size(); ++eye) {
    pair.eyes.at(eye).format = shape_.eyes[eye].format;
    pair.eyes.at(eye).offset += shape_.eyes[eye].offset;
  }
  pair.index = delivered_;
  if (options_.settings.auto_exposure && exposure_.is_due(up_to_date())) to_measure_ = pair;
  // A pause holds the picture, not the recording.
  if (tap() != nullptr) untapped_.push_back(pair);
  if (paused_ && !std::exchange(stepping_, false)) return false;
  ++delivered_;
  if (queue_.size() == options_.queue) {
    queue_.pop_front();
    ++superseded_;
  }
  queue_.push_back(std::move(pair));
  return true;
}

bool LiveSource::has_pair() const {
  const std::scoped_lock lock(mutex_);
  return !queue_.empty();
}

std::optional<FramePair> LiveSource::take() {
  const std::scoped_lock lock(mutex_);
  if (queue_.empty()) return std::nullopt;
  FramePair pair = std::move(queue_.front());
  queue_.pop_front();
  return pair;
}

bool LiveSource::finished() const {
  const std::scoped_lock lock(mutex_);
  const bool over = ended_ || (options_.limit > 0 && delivered_ == options_.limit);
  return over && queue_.empty() && untapped_.empty();
}

std::optional<TimePoint> LiveSource::next_due() const {
  const std::scoped_lock lock(mutex_);
  const std::optional<Duration> period = pairer_.period(0);
  return last_pair_ && period && !paused_ ? std::optional(*last_pair_ + *period) : std::nullopt;
}

SourceCounters LiveSource::counters() const {
  const std::scoped_lock lock(mutex_);
  SourceCounters counters{delivered_, pairer_.drops()};
  counters.drops["superseded"] = superseded_;
  if (const std::optional<TimeSource> source = pairer_.time_source())
    counters.paired_by = name_of(*source);
  for (const CameraThread& thread : threads_) counters.reopenings += thread.reopenings();
  if (skews_.count() > 0)
    counters.skew = {to_milliseconds(skew_), skews_.percentile_ms(0.5), skews_.percentile_ms(0.99),
                     skews_.max_ms()};
  return counters;
}

Duration LiveSource::stale_after(std::size_t camera) const {
  return std::max(3 * pairer_.period(camera).value_or(period_if_unknown), least_stale_age);
}

/// Empty while the camera's frames arrive.
std::string LiveSource::cause_of_silence(std::size_t camera, TimePoint now) const {
  if (now - last_frame_.at(camera) <= stale_after(camera)) return {};
  if (std::string problem = threads_[camera].problem(); !problem.empty()) return problem;
  return threads_[camera].state().trigger == Trigger::line ? "waiting for a trigger"
                                                           : "no frame from this camera";
}

Warnings LiveSource::warnings(TimePoint now) const {
  const std::scoped_lock lock(mutex_);
  const std::size_t last = threads_.size() - 1;
  if (paused_) {
    const Warning pause{
        .title = "PAUSED", .detail = "Space goes back to the live picture", .paused = true};
    return {pause, pause};
  }
  if (last_pair_ && now - *last_pair_ <= std::max(stale_after(0), stale_after(last))) return {};

  // Pairs change whole, so both pictures are old; each says whose fault that is.
  const std::array causes{cause_of_silence(0, now), cause_of_silence(last, now)};
  const std::string age =
      last_pair_ ? fmt::format("STALE {} s", (now - *last_pair_) / 1s) : "WAITING";
  Warnings warnings;
  for (std::size_t eye = 0; eye < max_eyes; ++eye) {
    warnings.at(eye) = {age, causes.at(eye), !causes.at(eye).empty()};
    if (!causes.at(eye).empty()) continue;
    const std::string unpaired = pairer_.problem();
    warnings.at(eye).detail =
        unpaired.empty() ? "no new frame could be used" : "nothing pairs: " + unpaired;
    if (!causes.at(1 - eye).empty())
      warnings.at(eye).detail = fmt::format("waiting for the {} camera", eye_name(1 - eye));
  }
  return warnings;
}

bool LiveSource::paused() const {
  const std::scoped_lock lock(mutex_);
  return paused_;
}

void LiveSource::set_paused(bool paused) {
  const std::scoped_lock lock(mutex_);
  paused_ = paused;
}

void LiveSource::step(int pairs) {
  const std::scoped_lock lock(mutex_);
  paused_ = true;
  stepping_ = pairs > 0;
}

CameraSettings LiveSource::settings() const {
  const std::scoped_lock lock(mutex_);
  return options_.settings;
}

void LiveSource::change(const CameraSettings& settings) {
  check_eye_values(settings, threads_.size());
  const std::scoped_lock lock(mutex_);
  if (!settings.auto_exposure || needs_restart(options_.settings, settings)) {
    exposure_ = {};
    stated_rate_.reset();
  }
  options_.settings = settings;
  for (CameraThread& thread : threads_) thread.change(settings);
}

std::vector<CameraState> LiveSource::states() const {
  std::vector<CameraState> states;
  const std::scoped_lock lock(mutex_);
  for (const CameraThread& thread : threads_) {
    const std::optional<Duration> period = pairer_.steady_period(states.size());
    CameraState& state = states.emplace_back(thread.state());
    if (!period || state.trigger == Trigger::line) continue;
    // What a camera states may be only a cap.
    const double measured = 1000 / to_milliseconds(*period);
    if (std::abs(state.fps.value_or(0) / measured - 1) > rate_accuracy) state.fps = measured;
  }
  return states;
}

}  // namespace stereoscope
