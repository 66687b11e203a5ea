#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <variant>
#include <vector>

#include "base/distribution.hpp"
#include "base/span.hpp"
#include "base/work_queue.hpp"

namespace stereoscope {

/// Times work on the queue that runs it, and reads the results later, so that measuring never
/// stalls the work. For one thread.
class SpanRecorder {
 public:
  /// Later spans belong to this pair.
  void begin_pair(std::uint64_t pair);
  [[nodiscard]] std::uint64_t current_pair() const { return pair_; }

  /// Calls `enqueue`, and times what it puts on `queue`. The span starts when the queue's earlier
  /// work ends, so no stage is blamed for the one before it. Returns the mark at its end.
  template <typename Enqueue>
  WorkQueue::Mark measure(Stage stage, Lane lane, WorkQueue& queue, Enqueue&& enqueue) {
    const Range range(queue, stage);
    const Begin begin = queue.starts_at_once() ? Begin(Clock::now()) : Begin(queue.mark());
    enqueue();
    pending_.push_back({stage, lane, pair_, &queue, begin, queue.mark()});
    return pending_.back().end;
  }

  /// Records a span that the host timed itself, for the current pair or an earlier one.
  void add(Stage stage, Lane lane, TimePoint begin, TimePoint end,
           std::optional<std::uint64_t> pair = {});

  /// Reads the spans that have ended. Call it when no pair is in a hurry.
  void collect();

  /// Hears of each span as it is read.
  void listen(std::function<void(const Span&)> listener);

  [[nodiscard]] const Distribution& distribution(Stage stage, Lane lane) const;
  [[nodiscard]] const std::optional<Span>& latest(Stage stage, Lane lane) const;

 private:
  class Range : Immovable {
   public:
    Range(WorkQueue& queue, Stage stage) : queue_(queue) {
      queue.open_range(name_of(stage).data());
    }
    ~Range() override { queue_.close_range(); }

   private:
    WorkQueue& queue_;
  };
  using Begin = std::variant<WorkQueue::Mark, TimePoint>;
  struct Pending {
    Stage stage;
    Lane lane;
    std::uint64_t pair;
    WorkQueue* queue;
    Begin begin;
    WorkQueue::Mark end;
  };
  struct Series {
    Distribution distribution;
    std::optional<Span> latest;
  };

  void record(const Span& span);

  std::uint64_t pair_ = 0;
  std::vector<Pending> pending_;
  std::array<Series, count_of<Stage> * count_of<Lane>> series_;
  std::vector<std::function<void(const Span&)>> listeners_;
};

}  // namespace stereoscope
