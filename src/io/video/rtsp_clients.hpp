#pragma once

#include <atomic>
#include <mutex>
#include <optional>
#include <vector>

#include "base/immovable.hpp"
#include "base/time.hpp"
#include "io/video/gstreamer.hpp"

namespace stereoscope::video {

/// Hands one stream's coded frames to its clients. Each has a short queue of its own. One that
/// falls behind loses frames up to a key frame, and holds up nobody. Any thread may call it.
class RtspClients : Immovable {
 public:
  /// The client belongs to the stream while the result lives. `source` is its appsrc.
  std::shared_ptr<void> add(GstRef<GstElement> source);
  [[nodiscard]] std::size_t count() const;

  /// How many bytes may wait for one client.
  void set_queue_limit(std::size_t bytes) { queue_limit_ = bytes; }
  /// How many have joined since the last call. They wait for a key frame.
  std::size_t take_newcomers() { return newcomers_.exchange(0); }

  /// From one thread at a time. It never waits for a client.
  void deliver(GstSample* sample);
  /// Tells the clients that the stream has ended.
  void end();

 private:
  struct Client {
    GstRef<GstElement> source;
    std::optional<GstClockTime> first_time;
    bool needs_key_frame = true;
  };

  [[nodiscard]] std::vector<std::shared_ptr<Client>> present() const;

  mutable std::mutex mutex_;
  std::vector<std::weak_ptr<Client>> clients_;
  std::atomic<std::size_t> queue_limit_ = 0;
  std::atomic<std::size_t> newcomers_ = 0;
};

}  // namespace stereoscope::video
