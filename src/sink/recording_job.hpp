#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include "sink/recorder.hpp"

namespace stereoscope {

/// One file being written, on a thread of its own. Only the destructor and the `wait` calls block.
class RecordingJob : Immovable {
 public:
  using Pair = std::shared_ptr<const HeldPair>;

  /// It starts with `backlog`, however long that is. The file is made when there is a pair.
  RecordingJob(std::filesystem::path path, IfExists if_exists, RecorderOptions options,
               std::deque<Pair> backlog = {});
  ~RecordingJob() override { close(); }

  /// Counts a gap instead, if the disk has fallen behind.
  void offer(Pair pair);
  /// Blocks until there is room, and so leaves no gap.
  void wait_and_add(Pair pair);
  /// The file ends after the pairs that it has been given.
  void close();
  void wait_until_done();

  [[nodiscard]] bool done() const;
  [[nodiscard]] RecordingProgress progress() const;

 private:
  using Lock = std::unique_lock<std::mutex>;
  struct QueuedPair {
    Pair pair;
    TimePoint since;
    std::uint64_t gaps;
  };

  void run();
  void write_all();
  void push(Pair pair);

  const IfExists if_exists_;
  const RecorderOptions options_;

  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<QueuedPair> queue_;  ///< The first is being written.
  std::size_t queued_bytes_ = 0;
  bool closed_ = false;
  bool done_ = false;
  RecordingProgress progress_;

  std::jthread thread_;
};

}  // namespace stereoscope
