#pragma once

#include <condition_variable>
#include <deque>
#include <exception>
#include <mutex>
#include <thread>

#include "io/video/video_stream.hpp"

namespace stereoscope {

/// Opens and reads a stream on a thread of its own, so that a wait for a frame can be given up. A
/// live stream is always read, and its oldest frames are dropped. Any other is read on demand.
class StreamThread : Immovable {
 public:
  using Opener = std::function<std::unique_ptr<VideoStream>(const std::stop_token&)>;

  explicit StreamThread(Opener open);

  /// Replaces `frame` by the next, upright, and reuses its memory. False if the stream's end,
  /// `deadline` or `stop` comes first. Throws what ended the stream.
  bool take(StreamFrame& frame, TimePoint deadline, const std::stop_token& stop = {});
  /// How many frames to read before they are asked for; none at first.
  void read_ahead(std::size_t frames);

  /// Whether the last frame has been taken.
  [[nodiscard]] bool ended() const;
  [[nodiscard]] bool is_live() const;

 private:
  void read(VideoStream& stream, const std::stop_token& stop);

  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  std::deque<StreamFrame> frames_;
  std::vector<std::uint8_t> spare_;
  std::size_t ahead_ = 0;
  bool wanted_ = false;
  bool live_ = false;
  bool ended_ = false;
  std::exception_ptr failure_;

  std::jthread thread_;
};

}  // namespace stereoscope
