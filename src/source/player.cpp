#include "source/player.hpp"

#include <algorithm>
#include <utility>

#include "base/error.hpp"
#include "base/log.hpp"
#include "os/sleep.hpp"
#include "os/thread.hpp"

namespace stereoscope {

void Player::start(FramePool& pool, std::function<void()> on_news) {
  pool_ = &pool;
  ended_ = reshaped_ = repeating_ = false;
  on_news_ = std::move(on_news);
  if (tap() != nullptr) tap()->on_start(reader_.info());
  thread_ = start_thread([this](const std::stop_token& stop) {
    std::exception_ptr failure;
    bool ended = true;
    try {
      ended = play(stop);
    } catch (const std::exception&) {
      failure = std::current_exception();
    }
    {
      const Lock lock(mutex_);
      failure_ = failure;
      ended_ = ended;
      reshaped_ = !ended;
    }
    on_news_();
  });
}

void Player::stop() {
  thread_ = {};
  const Lock lock(mutex_);
  // A pair that nobody took does not count, and comes again where none may be dropped.
  if (const std::optional<FramePair> left = std::exchange(mailbox_, std::nullopt)) {
    --delivered_;
    if (options_.fps == 0 && !stepping_) next_index_ = left->index;
  }
  if (reshaped_) reader_.adopt_shape();
}

bool Player::reshaped() const {
  const Lock lock(mutex_);
  return reshaped_ && !mailbox_;
}

bool Player::play(const std::stop_token& stop) {
  const std::size_t pairs = reader_.info().pairs;
  Lock lock(mutex_);
  while (!stop.stop_requested() && (options_.limit == 0 || delivered_ < options_.limit)) {
    if (!find_next(lock, stop)) break;
    const std::size_t index = next_index_;
    std::optional<FramePair> pair;
    try {
      pair = read(index, lock, stop);
    } catch (const ShapeChanged&) {
      lock.lock();
      if (await_turn(index, lock, stop)) return false;
      continue;
    }
    if (!pair) {
      if (next_index_ == index)
        next_index_ = stepping_back_ ? (index + pairs - 1) % pairs : index + 1;
      continue;
    }
    schedule(*pair);
    if (!await_turn(index, lock, stop)) continue;
    deliver(*pair);
    lock.unlock();
    on_news_();
    if (tap() != nullptr) tap()->on_pair(*pair);
    lock.lock();
  }
  return true;
}

bool Player::find_next(Lock& lock, const std::stop_token& stop) {
  if (const std::size_t pairs = reader_.info().pairs; pairs > 0) {
    if (next_index_ == pairs && !options_.loop) return false;
    next_index_ %= pairs;
    return true;
  }
  const std::size_t index = next_index_;
  lock.unlock();
  const bool came = reader_.wait_for(index, stop);
  lock.lock();
  return came;
}

std::optional<FramePair> Player::read(std::size_t index, Lock& lock, const std::stop_token& stop) {
  FramePool& pool = *pool_;
  lock.unlock();
  std::optional<FramePair> pair;
  try {
    if (const BufferLease buffer = pool.acquire(stop)) pair = reader_.read(index, buffer);
    lock.lock();
    damaged_.erase(index);
  } catch (const Error& damage) {
    lock.lock();
    if (damaged_.insert(index).second) log::warn("leaving out pair {}: {}", index, damage.what());
    if (damaged_.size() == reader_.info().pairs)
      throw Error({damage.kind(), damage.option()}, "no pair can be read. {}", damage.what());
  }
  return pair;
}

bool Player::await_turn(std::size_t index, Lock& lock, const std::stop_token& stop) {
  const auto unwanted = [&] { return next_index_ != index; };
  while (!stop.stop_requested() && !unwanted()) {
    if (stepping_) return true;
    if (halted()) {
      changed_.wait(lock, stop, [&] { return !halted() || stepping_; });
    } else if (options_.fps == 0) {
      if (!mailbox_) return true;
      changed_.wait(lock, stop, [&] { return !mailbox_ || halted() || stepping_; });
    } else if (!wait_until(changed_, lock, stop, due_, [&] { return halted() || stepping_; })) {
      return !stop.stop_requested();
    }
  }
  return false;
}

void Player::schedule(const FramePair& pair) {
  // A loop or a step back is a jump, and takes one period.
  if (options_.speed == 0 || !last_own_time_ || pair.own_time < last_own_time_) return;
  // Nobody waits for the hours between two recordings, or for a clock that jumped.
  constexpr double longest_gap_ms = 10'000;
  const double gap_ms = to_milliseconds(*pair.own_time - *last_own_time_);
  const double longest_ms = longest_gap_ms * std::max(1.0, options_.speed);
  if (gap_ms > longest_ms && !stepping_ && !std::exchange(gap_told_, true)) {
    log::info("the gap of {:.0f} s before pair {} is shortened to {:.0f} s, as are any others",
              gap_ms / 1000, pair.index, longest_ms / 1000);
  }
  due_ = last_due_ + from_milliseconds(std::min(gap_ms, longest_ms) / options_.speed);
}

void Player::deliver(FramePair& pair) {
  last_own_time_ = pair.own_time;
  pair.arrival = Clock::now();
  if (options_.fps > 0) {
    // After a pause or a slow read, play on from here instead of hurrying to catch up.
    const Duration period = period_of(options_.fps);
    last_due_ = stepping_ || pair.arrival - due_ > period ? pair.arrival : due_;
    due_ = last_due_ + period;
  }
  next_index_ = pair.index + 1;
  stepping_ = stepping_back_ = false;
  ++delivered_;
  repeating_ = options_.may_rest && reader_.info().pairs == 1;
  if (mailbox_) ++superseded_;
  mailbox_ = pair;
}

void Player::set_pool(FramePool& pool) {
  const Lock lock(mutex_);
  pool_ = &pool;
}

bool Player::has_pair() const {
  const Lock lock(mutex_);
  return mailbox_.has_value();
}

std::optional<FramePair> Player::take() {
  const Lock lock(mutex_);
  if (mailbox_) taken_index_ = mailbox_->index;
  if (options_.fps == 0) changed_.notify_all();
  return std::exchange(mailbox_, std::nullopt);
}

bool Player::finished() const {
  const Lock lock(mutex_);
  if (!ended_ || mailbox_) return false;
  if (failure_) std::rethrow_exception(failure_);
  return true;
}

std::optional<TimePoint> Player::next_due() const {
  const Lock lock(mutex_);
  return halted() || ended_ || options_.fps == 0 ? std::nullopt : std::optional(due_);
}

SourceCounters Player::counters() const {
  const Lock lock(mutex_);
  return {delivered_,
          {{"superseded", superseded_},
           {"unreadable", damaged_.size()},
           {"unpaired", reader_.info().unpaired_frames}}};
}

bool Player::paused() const {
  const Lock lock(mutex_);
  return paused_;
}

void Player::allow_rest(bool allowed) {
  const Lock lock(mutex_);
  if (std::exchange(rest_allowed_, allowed) != allowed) changed_.notify_all();
}

bool Player::at_rest() const {
  const Lock lock(mutex_);
  return halted();
}

void Player::set_paused(bool paused) {
  const Lock lock(mutex_);
  paused_ = paused;
  changed_.notify_all();
}

void Player::set_pace(double fps, double speed) {
  const Lock lock(mutex_);
  options_.fps = fps;
  options_.speed = speed;
  if (fps > 0) due_ = std::min(due_, Clock::now() + period_of(fps));
  changed_.notify_all();
}

void Player::step(int pairs) {
  const Lock lock(mutex_);
  const auto count = static_cast<std::int64_t>(reader_.info().pairs);
  if (count == 0) {
    // A pipe only goes forward.
    paused_ = true;
    stepping_ = pairs > 0;
    return changed_.notify_all();
  }
  // Steps add up even when they come faster than they are shown.
  std::size_t from = mailbox_ && paused_ ? mailbox_->index : taken_index_;
  if (stepping_) from = next_index_;
  next_index_ =
      static_cast<std::size_t>(((static_cast<std::int64_t>(from) + pairs) % count + count) % count);
  paused_ = true;
  stepping_ = true;
  stepping_back_ = pairs < 0;
  changed_.notify_all();
}

void Player::seek(std::size_t index) {
  const Lock lock(mutex_);
  if (reader_.info().pairs == 0) return;
  next_index_ = std::min(index, reader_.info().pairs - 1);
  stepping_ = true;
  stepping_back_ = false;
  changed_.notify_all();
}

}  // namespace stereoscope
