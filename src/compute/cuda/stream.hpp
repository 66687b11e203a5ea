#pragma once

#include <array>

#include "base/work_queue.hpp"
#include "compute/cuda/handles.hpp"

namespace stereoscope::cuda {

/// Translates event times to the host's clock. Streams share one, so that their times agree.
class DeviceClock {
 public:
  /// The event must have happened.
  TimePoint time_of(const Event& event);

 private:
  void anchor();

  StreamHandle idle_stream_ = make_stream();
  Event anchor_event_ = make_timed_event();
  TimePoint anchor_time_;
};

/// A non-blocking stream whose work can be timed and joined to other streams'.
class Stream final : public WorkQueue {
 public:
  explicit Stream(DeviceClock& clock);

  [[nodiscard]] CUstream get() const { return stream_.get(); }

  /// Orders this stream's later work after what `other` holds now. Does not block.
  void wait_for(Stream& other);

  Mark mark() override;
  std::optional<TimePoint> time_of(Mark mark) override;
  /// A mark on an idle stream would switch the GPU from OpenGL to CUDA and back, for 0.3 ms.
  bool starts_at_once() override;
  void finish() override;
  void open_range(const char* name) override;
  void close_range() override;

 private:
  DeviceClock& clock_;
  StreamHandle stream_ = make_stream();
  Event reached_ = make_event();
  std::array<Event, mark_capacity> marks_;
  Mark next_mark_ = 0;
  bool waiting_ = false;  ///< Since the last mark.
};

}  // namespace stereoscope::cuda
