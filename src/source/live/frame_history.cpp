#include "source/live/frame_history.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "base/statistics.hpp"

namespace stereoscope {
namespace {

constexpr std::size_t remembered_frames = 16;
constexpr int frames_to_trust_time = 4;
// One frame from the past is a stray; this many in a row mean that the clock was reset.
constexpr int backward_run_of_a_reset = 3;

/// How far the ids went on; nothing if they went back.
std::optional<std::uint64_t> id_step(std::uint64_t from, std::uint64_t to) {
  if (to >= from) return to - from;
  // GigE Vision's ids run from 1 to 65535, and V4L2's fill 32 bits.
  constexpr std::uint64_t longest_gap = 1000;
  for (const std::uint64_t modulus : {std::uint64_t{65535}, std::uint64_t{1} << 32}) {
    if (from <= modulus && to + modulus - from <= longest_gap) return to + modulus - from;
  }
  return std::nullopt;
}

std::uint64_t frames_between(const FrameStamp& from, const FrameStamp& to) {
  return std::max<std::uint64_t>(id_step(from.id, to.id).value_or(1), 1);
}

}  // namespace

FrameHistory::Timing FrameHistory::add(const FrameStamp& stamp) {
  const auto is_same = [&](const FrameStamp& other) {
    return other.id == stamp.id && other.device_time == stamp.device_time;
  };
  if (std::ranges::any_of(recent_, is_same)) return {Verdict::repeated};

  Timing timing;
  if (!recent_.empty()) {
    const bool backward = stamp.device_time <= recent_.back().device_time;
    if (backward && ++backward_run_ < backward_run_of_a_reset) {
      skip();
      return {Verdict::out_of_order};
    }
    const std::optional<std::uint64_t> step = id_step(recent_.back().id, stamp.id);
    timing.restarted = backward || !step;
    if (timing.restarted) {
      *this = {};
    } else {
      // Some drivers leave every id at zero.
      const std::uint64_t frames = std::max<std::uint64_t>(*step, 1);
      count_ += static_cast<std::int64_t>(frames);
      timing.missed = frames - 1 - std::min(frames - 1, skipped_);
    }
  }
  skipped_ = 0;
  backward_run_ = 0;
  if (recent_.size() == remembered_frames) recent_.pop_front();
  recent_.push_back(stamp);
  timing.time = stamp.on_host_clock ? TimePoint(stamp.device_time)
                                    : clock_.add(stamp.device_time, stamp.arrival);
  timing.count = count_;
  timing.time_trusted = stamp.on_host_clock || clock_.frames() >= frames_to_trust_time;
  return timing;
}

std::optional<Duration> FrameHistory::period() const {
  std::vector<Duration> gaps;
  for (std::size_t i = 1; i < recent_.size(); ++i) {
    const std::uint64_t frames = frames_between(recent_[i - 1], recent_[i]);
    gaps.push_back((recent_[i].device_time - recent_[i - 1].device_time) /
                   static_cast<std::int64_t>(frames));
  }
  if (gaps.empty()) return std::nullopt;
  // A missed trigger leaves a long gap and no hole in the ids, so look below the median.
  std::ranges::sort(gaps);
  return gaps[gaps.size() / 3];
}

std::optional<Duration> FrameHistory::steady_period() const {
  if (recent_.size() < remembered_frames / 2) return std::nullopt;
  // Long spans even out coarse timestamps, and their median passes over a late one.
  const std::size_t span = recent_.size() / 2;
  std::vector<Duration> periods;
  for (std::size_t first = 0; first + span < recent_.size(); ++first) {
    std::uint64_t frames = 0;
    for (std::size_t i = first; i < first + span; ++i)
      frames += frames_between(recent_[i], recent_[i + 1]);
    periods.push_back((recent_[first + span].device_time - recent_[first].device_time) /
                      static_cast<std::int64_t>(frames));
  }
  const Duration usual = median(std::move(periods));
  const bool steady = std::chrono::abs(usual - period().value()) < usual / 5;
  return steady ? std::optional(usual) : std::nullopt;
}

}  // namespace stereoscope
