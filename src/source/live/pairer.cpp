#include "source/live/pairer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace stereoscope {
namespace {

using namespace std::chrono_literals;

constexpr Duration tolerance_without_period = 10ms;
// Exposures on one trigger are this close, if the cameras' clocks say when they were.
constexpr Duration exposure_accuracy = 3ms;
// At such periods no delay in arriving can make a frame look like the next.
constexpr Duration long_period = 200ms;
// Triggers that came seconds apart may next come close together.
constexpr Duration most_line_triggered_skew = 50ms;
constexpr std::size_t frames_before_complaint = 8;

}  // namespace

Pairer::Pairer(std::size_t eyes, const PairingOptions& options, bool stamped)
    : eyes_(eyes), options_(options) {
  if (stamped) by_stamps_.emplace(options.tolerance, most_waiting);
}

std::optional<FramePair> Pairer::add_stamped(std::size_t eye, Frame frame) {
  FrameHistory& history = sides_.at(eye).history;
  const FrameHistory::Timing timing = history.add(frame.stamp);
  // Stamps that go back are a bag that loops, or a simulation that starts again.
  if (timing.verdict != FrameHistory::Verdict::fresh) history = {};
  drops_["missed"] += timing.missed;
  const TimePoint arrival = frame.stamp.arrival;
  std::optional<FramePair> pair;
  if (eyes_ == 1) {
    pair = FramePair{.eyes = {std::move(frame)}, .arrival = arrival};
  } else {
    time_source_ = TimeSource::stamp;
    pair = by_stamps_->add(eye, std::move(frame));
    drops_["unpaired"] += by_stamps_->take_unpaired();
  }
  if (pair) pair->own_time = pair->eyes[0].stamp.device_time;
  return pair;
}

std::optional<FramePair> Pairer::add(std::size_t eye, Frame frame) {
  if (by_stamps_) return add_stamped(eye, std::move(frame));
  EyeState& own = sides_.at(eye);
  const FrameHistory::Timing timing = own.history.add(frame.stamp);
  if (timing.verdict != FrameHistory::Verdict::fresh) {
    ++drops_[timing.verdict == FrameHistory::Verdict::repeated ? "repeated" : "out_of_order"];
    return std::nullopt;
  }
  drops_["missed"] += timing.missed;
  const TimePoint arrival = frame.stamp.arrival;
  if (eyes_ == 1) return FramePair{.eyes = {std::move(frame)}, .arrival = arrival};

  if (timing.restarted) {
    drop_oldest(own, own.waiting.size());
    count_offset_.reset();
  }
  note_time_source(eye, frame.stamp);
  const bool by_exposure =
      frame.stamp.exposed && time_source_.value_or(TimeSource::exposure) == TimeSource::exposure;
  if (!by_exposure && !timing.time_trusted &&
      shortest_period().value_or(long_period) < long_period) {
    ++drops_["unpaired"];
    return std::nullopt;
  }
  ++own.since_pair;
  QueuedFrame mine{std::move(frame), timing.time, timing.count};
  const std::optional<std::size_t> place = find_partner(eye, mine);
  if (!place) {
    hold(eye, std::move(mine));
    return std::nullopt;
  }

  EyeState& other = sides_.at(1 - eye);
  drop_oldest(own, own.waiting.size());
  drop_oldest(other, *place);
  std::array<QueuedFrame, max_eyes> both{std::move(mine), std::move(other.waiting.front())};
  other.waiting.pop_front();
  if (eye == 1) std::swap(both[0], both[1]);
  if (options_.by == PairBy::id) count_offset_ = both[1].count - both[0].count;
  own.since_pair = other.since_pair = 0;
  nearest_miss_ = Duration::max();
  late_eye_.reset();
  last_skew_ = time_of(both[1]) - time_of(both[0]);
  return FramePair{.eyes = {std::move(both[0].frame), std::move(both[1].frame)},
                   .arrival = arrival,
                   .skew = *last_skew_};
}

void Pairer::note_time_source(std::size_t eye, const FrameStamp& stamp) {
  sides_.at(eye).time_source = stamp.exposed         ? TimeSource::exposure
                               : stamp.on_host_clock ? TimeSource::driver
                                                     : TimeSource::arrival;
  const std::optional<TimeSource> left = sides_[0].time_source;
  const std::optional<TimeSource> right = sides_[1].time_source;
  if (!left || !right) return;
  // An exposure and an arrival differ by the delivery, which two arrivals partly share.
  const TimeSource common = left == right ? *left : TimeSource::arrival;
  if (std::exchange(time_source_, common) != common) last_skew_.reset();
}

TimePoint Pairer::time_of(const QueuedFrame& frame) const {
  return time_source_ == TimeSource::exposure ? frame.frame.stamp.exposed.value_or(frame.time)
                                              : frame.time;
}

void Pairer::hold(std::size_t eye, QueuedFrame frame) {
  EyeState& own = sides_.at(eye);
  EyeState& other = sides_.at(1 - eye);
  const TimePoint time = time_of(frame);
  if (other.last_evicted && time <= *other.last_evicted + tolerance()) late_eye_ = eye;
  // This eye's later frames are later still, so these have lost their chance.
  const Duration reach = 2 * std::max(half_period().value_or(tolerance()), tolerance());
  while (!other.waiting.empty() && time - time_of(other.waiting.front()) > reach)
    drop_oldest(other, 1);
  own.waiting.push_back(std::move(frame));
  if (own.waiting.size() + other.waiting.size() <= most_waiting) return;
  EyeState& fuller = own.waiting.size() >= other.waiting.size() ? own : other;
  fuller.last_evicted = time_of(fuller.waiting.front());
  drop_oldest(fuller, 1);
}

/// Triggers on a line may suddenly come close together, but the skew stays as it was.
bool Pairer::is_usual_skew(std::size_t eye, Duration skew) const {
  if (time_source_ != TimeSource::exposure || !line_triggered() || options_.tolerance) return true;
  const bool changed_for_good =
      std::min(sides_[0].since_pair, sides_[1].since_pair) > frames_before_complaint / 4;
  return changed_for_good || std::chrono::abs((eye == 0 ? skew : -skew) -
                                              last_skew_.value_or(Duration())) <= exposure_accuracy;
}

std::optional<std::size_t> Pairer::find_partner(std::size_t eye, const QueuedFrame& frame) {
  const std::deque<QueuedFrame>& others = sides_.at(1 - eye).waiting;
  const auto offset = [&](const QueuedFrame& other) { return time_of(other) - time_of(frame); };
  const auto skew = [&](const QueuedFrame& other) { return std::chrono::abs(offset(other)); };
  if (count_offset_) {
    const auto found = std::ranges::find(
        others, frame.count + (eye == 0 ? *count_offset_ : -*count_offset_), &QueuedFrame::count);
    if (found != others.end() && skew(*found) < half_period().value_or(tolerance()) * 3 / 2 &&
        is_usual_skew(eye, offset(*found)))
      return found - others.begin();
    // A missed trigger shifts the ids by one, and so the times by a period.
    if (found == others.end() && sides_.at(eye).since_pair <= frames_before_complaint / 2)
      return std::nullopt;
    count_offset_.reset();
  }
  const auto nearest = std::ranges::min_element(others, {}, skew);
  if (nearest == others.end()) return std::nullopt;
  if (skew(*nearest) <= tolerance() && is_usual_skew(eye, offset(*nearest)))
    return nearest - others.begin();
  nearest_miss_ = std::min(nearest_miss_, skew(*nearest));
  return std::nullopt;
}

void Pairer::drop_oldest(EyeState& side, std::size_t count) {
  side.waiting.erase(side.waiting.begin(),
                     side.waiting.begin() + static_cast<std::ptrdiff_t>(count));
  drops_["unpaired"] += count;
}

void Pairer::reject(std::size_t eye, const std::string& cause) {
  ++drops_[cause];
  sides_.at(eye).history.skip();
}

void Pairer::restart(std::size_t eye, std::optional<Duration> period) {
  if (by_stamps_) by_stamps_->restart(eye);
  drop_oldest(sides_.at(eye), sides_.at(eye).waiting.size());
  sides_.at(eye) = {.claimed_period = period};
  sides_.at(1 - eye).since_pair = 0;
  count_offset_.reset();
}

std::optional<Duration> Pairer::period(std::size_t eye) const {
  const std::optional<Duration> measured = sides_.at(eye).history.period();
  return measured ? measured : sides_.at(eye).claimed_period;
}

std::optional<Duration> Pairer::shortest_period() const {
  const std::optional<Duration> left = period(0);
  const std::optional<Duration> right = period(1);
  if (left && right) return std::min(left, right);
  return left ? left : right;
}

bool Pairer::line_triggered() const {
  return !sides_[0].claimed_period && !sides_[1].claimed_period;
}

std::optional<Duration> Pairer::half_period() const {
  const std::optional<Duration> period = shortest_period();
  if (!period) return std::nullopt;
  return !line_triggered() || options_.tolerance ? *period / 2
                                                 : std::min(*period / 2, most_line_triggered_skew);
}

Duration Pairer::tolerance() const {
  const std::optional<Duration> half = half_period();
  if (!half) return options_.tolerance.value_or(tolerance_without_period);
  return std::min(options_.tolerance.value_or(*half), *half);
}

std::string Pairer::problem() const {
  if (by_stamps_) return by_stamps_->problem();
  if (std::min(sides_[0].since_pair, sides_[1].since_pair) < frames_before_complaint ||
      nearest_miss_ == Duration::max())
    return {};
  if (late_eye_) {
    return fmt::format(
        "the {} camera's frames arrive {} or more frames after the other's. Lower the frame rate, "
        "or give both cameras equal links.",
        eye_name(*late_eye_), most_waiting - 1);
  }
  return fmt::format(
      "the eyes' frames are {:.1f} ms apart, and the tolerance is {:.1f} ms. Trigger both cameras "
      "together{}.",
      to_milliseconds(nearest_miss_), to_milliseconds(tolerance()),
      options_.tolerance ? ", or raise --tolerance" : "");
}

}  // namespace stereoscope
