#include "source/stream_thread.hpp"

#include "io/frames/upright.hpp"
#include "os/thread.hpp"

namespace stereoscope {
namespace {

/// A network delivers in bursts. The taker is quick, so these add no delay.
constexpr std::size_t most_live_frames = 4;

void turn_frame(StreamFrame& frame, std::vector<std::uint8_t>& scratch) {
  if (frame.orientation == 1) return;
  scratch.resize(frame.pixels.size());
  turn_upright({frame.pixels.data(), frame.format}, frame.orientation, scratch.data());
  frame.pixels.swap(scratch);
  frame.format = upright_format(frame.format, frame.orientation);
  frame.layout = upright_layout(frame.layout, std::exchange(frame.orientation, 1));
}

}  // namespace

StreamThread::StreamThread(Opener open)
    : thread_(start_thread([this, open = std::move(open)](const std::stop_token& stop) {
        std::exception_ptr failure;
        try {
          read(*open(stop), stop);
        } catch (const std::exception&) {
          failure = std::current_exception();
        }
        const std::scoped_lock lock(mutex_);
        failure_ = failure;
        ended_ = true;
        changed_.notify_all();
      })) {}

void StreamThread::read(VideoStream& stream, const std::stop_token& stop) {
  std::vector<std::uint8_t> scratch;
  const auto has_room = [this] { return live_ || wanted_ || frames_.size() < ahead_; };
  std::unique_lock lock(mutex_);
  live_ = stream.is_live();
  for (std::uint64_t number = 0; changed_.wait(lock, stop, has_room) && !stop.stop_requested();) {
    StreamFrame frame{.pixels = std::exchange(spare_, {}), .number = number++};
    lock.unlock();
    if (!stream.next(frame)) return;
    frame.arrival = Clock::now();
    turn_frame(frame, scratch);
    lock.lock();
    if (live_ && frames_.size() == most_live_frames) {
      spare_ = std::move(frames_.front().pixels);
      frames_.pop_front();
    }
    frames_.push_back(std::move(frame));
    wanted_ = false;
    changed_.notify_all();
  }
}

bool StreamThread::take(StreamFrame& frame, TimePoint deadline, const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  wanted_ = frames_.empty();
  changed_.notify_all();
  changed_.wait_until(lock, stop, deadline, [this] { return !frames_.empty() || ended_; });
  if (frames_.empty()) {
    if (failure_) std::rethrow_exception(failure_);
    return false;
  }
  spare_ = std::exchange(frame, std::move(frames_.front())).pixels;
  frames_.pop_front();
  changed_.notify_all();
  return true;
}

void StreamThread::read_ahead(std::size_t frames) {
  const std::scoped_lock lock(mutex_);
  ahead_ = frames;
  changed_.notify_all();
}

bool StreamThread::ended() const {
  const std::scoped_lock lock(mutex_);
  return ended_ && frames_.empty() && !failure_;
}

bool StreamThread::is_live() const {
  const std::scoped_lock lock(mutex_);
  return live_;
}

}  // namespace stereoscope
