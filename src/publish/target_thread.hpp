#pragma once

#include <condition_variable>
#include <mutex>
#include <optional>
#include <thread>

#include "base/time.hpp"
#include "publish/publisher.hpp"

namespace stereoscope {

struct TargetStatus {
  std::string name;           ///< With no password.
  std::uint64_t sent = 0;     ///< Pairs that the publisher has taken.
  std::uint64_t skipped = 0;  ///< Pairs that a newer one replaced while it was busy.
  bool reader_left = false;
  std::string failure;

  [[nodiscard]] bool is_open() const { return !reader_left && failure.empty(); }
};

/// Runs a publisher on a thread of its own, behind a mailbox where the newest pair wins. A failure
/// is logged, and ends only this target. Any thread may call it.
class TargetThread : Immovable {
 public:
  TargetThread(std::string_view target, std::unique_ptr<Publisher> publisher);

  [[nodiscard]] Demand demand() const;
  void offer(const OutgoingPair& outgoing);
  /// For a pair that could not be made in time.
  void skip();
  void offer_depth(const OutgoingPair& outgoing);
  /// Until the next `offer` would replace nothing.
  void wait_for_room(const std::stop_token& stop);

  /// No pair follows: the thread sends what waits, and finishes the publisher.
  void close();
  /// After `close`.
  void wait_until_done(TimePoint deadline, const std::stop_token& stop);
  [[nodiscard]] Duration patience() const { return publisher_->patience(); }
  /// Gives up what has not arrived, and ends the thread.
  void abandon() { thread_ = {}; }

  [[nodiscard]] TargetStatus status() const;

 private:
  void work(const std::stop_token& stop);
  void fail(const std::exception& failure);

  std::unique_ptr<Publisher> publisher_;
  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  std::optional<OutgoingPair> waiting_;
  TargetStatus status_;
  bool closed_ = false;
  bool done_ = false;
  std::jthread thread_;
};

}  // namespace stereoscope
