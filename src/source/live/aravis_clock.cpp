#include "source/live/aravis_clock.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <thread>
#include <utility>

#include "base/log.hpp"

namespace stereoscope::aravis {
namespace {

using namespace std::chrono_literals;

constexpr std::uint64_t ns_in_a_second = 1'000'000'000;
constexpr Duration good_accuracy = 1ms;
constexpr int most_failed_readings = 3;
// More frames than can be on their way when a clock is set.
constexpr int most_impossible_times = 16;
constexpr int frames_of_a_slow_clock = 8;

/// The command and its result: the standard's names, then GigE Vision's older ones, then vendors'.
constexpr std::array<std::array<const char*, 2>, 4> latches{
    {{"TimestampLatch", "TimestampLatchValue"},
     {"GevTimestampControlLatch", "GevTimestampValue"},
     {"TimestampControlLatch", "TimestampValue"},
     {"TimestampLatch", "Timestamp"}}};

double nanoseconds_in(Duration duration) { return to_milliseconds(duration) * 1e6; }

}  // namespace

CameraClock::CameraClock(const Features& features) : features_(features) {
  if (features.is_gige()) {
    // With this, Aravis turns the frames' ticks into nanoseconds. Without, it gives the host's
    // time.
    Failure unknown;
    gige_tick_hz_ = arv_gv_device_get_timestamp_tick_frequency(
        ARV_GV_DEVICE(arv_camera_get_device(features.camera())), unknown.out());
    if (gige_tick_hz_ == 0) return;
  } else {
    for (const char* name : {"DeviceTimestampIncrement", "TimestampIncrement"}) {
      if (const std::optional<double> stated = features.number(name); stated > 0)
        stated_tick_ns_ = *stated;
    }
  }
  for (const auto& [command, value] : latches) {
    if (clock_ || !features.has(command) || !features.has(value)) continue;
    latch_command_ = command;
    latch_value_ = value;
    measure_tick();
  }
}

/// The quickest of a few tries, as the host may be held up in the middle of one.
std::optional<CameraClock::Ticks> CameraClock::latch() const {
  std::optional<Ticks> best;
  for (int tries = 0; tries < 4 && (!best || best->after - best->before > good_accuracy); ++tries) {
    Failure failure;
    Ticks ticks{.before = Clock::now()};
    arv_camera_execute_command(features_.camera(), latch_command_, failure.out());
    if (failure.message() != nullptr) return best;
    ticks.after = Clock::now();
    const std::optional<std::int64_t> count = features_.whole_number(latch_value_);
    if (!count) return best;
    ticks.count = static_cast<std::uint64_t>(*count);
    if (gige_tick_hz_ > 0) {
      ticks.count = ticks.count / gige_tick_hz_ * ns_in_a_second +
                    ticks.count % gige_tick_hz_ * ns_in_a_second / gige_tick_hz_;
    }
    if (!best || ticks.after - ticks.before < best->after - best->before) best = ticks;
  }
  return best;
}

/// TimestampIncrement alone cannot tell: some cameras count ticks of that length, and others count
/// nanoseconds in steps of it.
void CameraClock::measure_tick() {
  std::optional<Ticks> first = latch();
  std::optional<Ticks> last;
  constexpr double accuracy = 0.02;
  for (int tries = 0; first && tries < 25; ++tries) {
    std::this_thread::sleep_for(20ms);
    last = latch();
    if (!last || last->count <= first->count) return;
    const Duration doubt = (first->after - first->before) + (last->after - last->before);
    if (doubt < accuracy * (last->after - first->after)) break;
  }
  if (!last) return;
  const double measured = nanoseconds_in(to_reading(*last).middle() - to_reading(*first).middle()) /
                          static_cast<double>(last->count - first->count);
  tick_ns_ = measured;
  for (const double usual : {std::round(measured), stated_tick_ns_, 1.0}) {
    if (std::abs(usual / measured - 1) < 2 * accuracy) tick_ns_ = usual;
  }
  log::debug("{}: {} works, and a tick takes {:.4g} ns", features_.name(), latch_command_,
             tick_ns_);
  clock_.emplace(to_reading(*first));
  clock_->add(to_reading(*last));
}

Duration CameraClock::to_duration(std::uint64_t ticks) const {
  // A double would round the nanoseconds of a clock that counts from 1970.
  constexpr std::uint64_t latest = std::uint64_t{1} << 62;
  if (tick_ns_ == 1) return std::chrono::nanoseconds(ticks % latest);
  return std::chrono::nanoseconds(
      std::llround(std::fmod(static_cast<double>(ticks) * tick_ns_, static_cast<double>(latest))));
}

ClockReading CameraClock::to_reading(const Ticks& ticks) const {
  return {to_duration(ticks.count), ticks.before, ticks.after};
}

void CameraClock::read() {
  if (const std::optional<Ticks> ticks = latch()) {
    failed_readings_ = 0;
    return clock_->add(to_reading(*ticks));
  }
  features_.call("answer", arv_camera_get_payload);
  if (++failed_readings_ == most_failed_readings) clock_.reset();
}

void CameraClock::follow() {
  if (clock_ && Clock::now() >= clock_->next_reading()) read();
}

std::optional<FrameStamp> CameraClock::stamp(std::uint64_t id, std::uint64_t ticks,
                                             TimePoint arrival) {
  if (ticks == 0) return FrameStamp{id, arrival.time_since_epoch(), arrival};
  const Duration time = to_duration(ticks);
  // A frame that breaks the rhythm may show that the clock was set.
  const Duration gap = time - std::exchange(last_time_, time);
  const bool in_rhythm = std::chrono::abs(gap - std::exchange(last_gap_, gap)) < good_accuracy;
  if (clock_ && (!in_rhythm || clock_->uncertainty(time) > good_accuracy ||
                 arrival > clock_->next_reading() + 1s))
    read();
  if (!clock_) return FrameStamp{id, time_without_latch(ticks, arrival), arrival};

  const TimePoint exposed = clock_->to_host(time);
  const Duration slack = good_accuracy + 4 * std::min(clock_->uncertainty(time), Duration(25ms));
  if (exposed > arrival + slack || exposed < clock_->valid_from() - slack) {
    // After many, the frames must be stamped by another clock than the latch reads.
    if (arrival > clock_->valid_from() && ++impossible_times_ == most_impossible_times)
      clock_.reset();
    return std::nullopt;
  }
  impossible_times_ = 0;
  return FrameStamp{.id = id, .device_time = time, .arrival = arrival, .exposed = exposed};
}

/// The arrivals say whether a tick has the stated length, or one nanosecond, or neither.
Duration CameraClock::time_without_latch(std::uint64_t ticks, TimePoint arrival) {
  const auto tick_since = [&](const Ticks& earlier) {
    return nanoseconds_in(arrival - earlier.after) / static_cast<double>(ticks - earlier.count);
  };
  if (!first_frame_ || ticks < first_frame_->count) {
    first_frame_ = {.count = ticks, .after = arrival};
  } else if (ticks > last_frame_.count && ticks > first_frame_->count) {
    tick_ns_ = tick_since(*first_frame_) > std::sqrt(stated_tick_ns_) ? stated_tick_ns_ : 1;
    if (slow_frames_ < frames_of_a_slow_clock)
      slow_frames_ = tick_since(last_frame_) > 1.9 * tick_ns_ ? slow_frames_ + 1 : 0;
  }
  last_frame_ = {.count = ticks, .after = arrival};
  return slow_frames_ == frames_of_a_slow_clock ? arrival.time_since_epoch() : to_duration(ticks);
}

}  // namespace stereoscope::aravis
