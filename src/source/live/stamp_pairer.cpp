#include "source/live/stamp_pairer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace stereoscope {

std::optional<FramePair> StampPairer::add(std::size_t eye, Frame frame) {
  constexpr std::size_t remembered_gaps = 64;
  Side& own = sides_.at(eye);
  const Duration stamp = frame.stamp.device_time;
  if (own.last_stamp && stamp <= *own.last_stamp) restart(eye);
  if (own.last_stamp) gaps_.push_back(stamp - *own.last_stamp);
  if (gaps_.size() > remembered_gaps) gaps_.pop_front();
  own.last_stamp = stamp;
  ++own.since_restart;
  ++own.since_pair;
  own.waiting.push_back(std::move(frame));

  std::optional<FramePair> pair = runs_may_differ() ? std::nullopt : match();
  if (sides_[0].waiting.size() + sides_[1].waiting.size() > most_waiting_)
    drop_oldest(sides_.at(sides_[0].waiting.size() > sides_[1].waiting.size() ? 0 : 1), 1);
  return pair;
}

void StampPairer::restart(std::size_t eye) {
  Side& own = sides_.at(eye);
  Side& other = sides_.at(1 - eye);
  if (own.restarted && !own.last_stamp) return;
  // If the other eye has started again just before, what it holds is from the new run.
  if (!other.restarted || own.restarted) {
    drop_oldest(other, other.waiting.size());
    other.restarted = other.restarted && !other.last_stamp;
  }
  drop_oldest(own, own.waiting.size());
  own = {.restarted = true};
  synchronised_ = false;
}

std::size_t StampPairer::least_of(std::size_t Side::*count) const {
  return std::min(sides_[0].*count, sides_[1].*count);
}

bool StampPairer::runs_may_differ() const {
  constexpr std::size_t frames_to_follow = 5;
  return sides_[0].restarted != sides_[1].restarted &&
         sides_.at(sides_[0].restarted ? 0 : 1).since_restart < frames_to_follow;
}

Duration StampPairer::tolerance() const {
  constexpr std::size_t frames_to_guess_period = 3;
  constexpr std::size_t frames_to_know_period = 8;
  constexpr Duration stamping_jitter = std::chrono::milliseconds(2);
  const std::size_t frames = least_of(&Side::since_restart);
  if (gaps_.empty()) return given_tolerance_.value_or(Duration());
  // Lost frames make gaps longer, so only the shortest says what the period may be.
  const Duration period = std::ranges::min(gaps_);
  if (given_tolerance_) return std::min(*given_tolerance_, (period - Duration(1)) / 2);
  if (frames < frames_to_guess_period) return {};
  if (synchronised_ || frames < frames_to_know_period) return std::min(stamping_jitter, period / 8);
  // Under a half, because eyes that lose alternate frames are that far apart.
  return period / 20 * 9;
}

std::optional<FramePair> StampPairer::match() {
  std::deque<Frame>& lefts = sides_[0].waiting;
  std::deque<Frame>& rights = sides_[1].waiting;
  const Duration most = tolerance();
  for (std::size_t left = 0, right = 0; left < lefts.size() && right < rights.size();) {
    const Duration skew = rights[right].stamp.device_time - lefts[left].stamp.device_time;
    if (std::chrono::abs(skew) > most) {
      nearest_miss_ = std::min(nearest_miss_.value_or(Duration::max()), std::chrono::abs(skew));
      ++(skew > Duration() ? left : right);
      continue;
    }
    drop_oldest(sides_[0], left);
    drop_oldest(sides_[1], right);
    FramePair pair{.eyes = {std::move(lefts.front()), std::move(rights.front())}, .skew = skew};
    pair.arrival = std::max(pair.eyes[0].stamp.arrival, pair.eyes[1].stamp.arrival);
    for (Side& side : sides_) {
      side.waiting.pop_front();
      side.since_pair = 0;
      side.restarted = false;
    }
    synchronised_ = synchronised_ || skew == Duration();
    nearest_miss_.reset();
    return pair;
  }
  return std::nullopt;
}

void StampPairer::drop_oldest(Side& side, std::size_t count) {
  side.waiting.erase(side.waiting.begin(),
                     side.waiting.begin() + static_cast<std::ptrdiff_t>(count));
  unpaired_ += count;
}

std::uint64_t StampPairer::take_unpaired() { return std::exchange(unpaired_, 0); }

std::string StampPairer::problem() const {
  constexpr std::size_t frames_to_wait = 16;
  if (!nearest_miss_ || least_of(&Side::since_pair) < frames_to_wait) return {};
  return fmt::format(
      "the eyes' stamps are {:.1f} ms apart, and the tolerance is {:.1f} ms. Check that both "
      "topics are stamped by one clock, and that few messages are lost.",
      to_milliseconds(*nearest_miss_), to_milliseconds(tolerance()));
}

}  // namespace stereoscope
