#pragma once

#include <array>

#include "base/work_queue.hpp"
#include "compute/gl/handles.hpp"

namespace stereoscope::gl {

/// The current context's command stream, timed with timestamp queries.
class Queue final : public WorkQueue {
 public:
  Queue();

  Mark mark() override;
  std::optional<TimePoint> time_of(Mark mark) override;
  void finish() override;
  void open_range(const char* name) override;
  void close_range() override;

 private:
  std::array<Query, mark_capacity> marks_;
  std::array<TimePoint, mark_capacity> queued_{};
  Mark next_mark_ = 0;
  int counter_bits_ = 0;
  TimePoint anchor_time_;
  std::int64_t anchor_gpu_ns_ = 0;
};

}  // namespace stereoscope::gl
