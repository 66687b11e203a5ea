#pragma once

#include <condition_variable>
#include <exception>
#include <mutex>
#include <set>
#include <thread>

#include "source/frame_source.hpp"
#include "source/pair_reader.hpp"

namespace stereoscope {

struct PlayOptions {
  double fps = 0;  ///< 0 delivers each pair as soon as the last is taken, and so drops none.
  bool loop = false;
  std::uint64_t limit = 0;  ///< Pairs to deliver; 0 for no limit.
  /// If above 0, pairs keep their own times, this many times as fast; `fps` then only serves jumps.
  double speed = 0;
  std::size_t first = 0;
  bool may_rest = false;  ///< See `FrameSource::allow_rest`.
};

/// Plays stored pairs as a camera would deliver them, reading one ahead.
class Player final : public FrameSource {
 public:
  Player(PairReader& reader, const PlayOptions& options)
      : reader_(reader),
        options_(options),
        next_index_(options.first),
        taken_index_(options.first) {}

  [[nodiscard]] SourceInfo info() const override { return reader_.info(); }
  [[nodiscard]] bool reshaped() const override;

  void start(FramePool& pool, std::function<void()> on_news) override;
  void stop() override;
  void set_pool(FramePool& pool) override;

  [[nodiscard]] bool has_pair() const override;
  std::optional<FramePair> take() override;
  [[nodiscard]] bool finished() const override;
  [[nodiscard]] std::optional<TimePoint> next_due() const override;
  [[nodiscard]] SourceCounters counters() const override;

  [[nodiscard]] bool paused() const override;
  void allow_rest(bool allowed) override;
  [[nodiscard]] bool at_rest() const override;
  void set_paused(bool paused) override;
  void step(int pairs) override;
  void seek(std::size_t index) override;
  /// As in `PlayOptions`, from the next pair on.
  void set_pace(double fps, double speed);

 private:
  using Lock = std::unique_lock<std::mutex>;

  /// False if it came to a pair of another shape.
  bool play(const std::stop_token& stop);
  /// Starts a loop again, or waits for a pipe with the lock released. False at the end.
  bool find_next(Lock& lock, const std::stop_token& stop);
  /// Reads with the lock released. Nothing for a damaged pair, which is reported once.
  std::optional<FramePair> read(std::size_t index, Lock& lock, const std::stop_token& stop);
  /// False if the pair is no longer the one wanted.
  bool await_turn(std::size_t index, Lock& lock, const std::stop_token& stop);
  [[nodiscard]] bool halted() const { return paused_ || (rest_allowed_ && repeating_); }
  void schedule(const FramePair& pair);
  void deliver(FramePair& pair);

  PairReader& reader_;
  PlayOptions options_;
  std::function<void()> on_news_;

  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  FramePool* pool_ = nullptr;
  std::optional<FramePair> mailbox_;
  std::size_t next_index_;
  std::size_t taken_index_;
  TimePoint due_;
  TimePoint last_due_;
  std::optional<Duration> last_own_time_;
  bool gap_told_ = false;
  bool paused_ = false;
  bool rest_allowed_ = false;
  bool repeating_ = false;  ///< The only pair has been delivered since the start.
  bool stepping_ = false;
  bool stepping_back_ = false;
  bool ended_ = false;
  bool reshaped_ = false;
  std::exception_ptr failure_;
  std::uint64_t delivered_ = 0;
  std::uint64_t superseded_ = 0;
  std::set<std::size_t> damaged_;

  std::jthread thread_;
};

}  // namespace stereoscope
