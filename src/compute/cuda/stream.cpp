#include "compute/cuda/stream.hpp"

#include <nvtx3/nvToolsExt.h>

namespace stereoscope::cuda {
namespace {

// Elapsed times are single-precision, and the two clocks drift.
constexpr Duration anchor_lifetime = std::chrono::seconds(2);

}  // namespace

TimePoint DeviceClock::time_of(const Event& event) {
  if (Clock::now() - anchor_time_ > anchor_lifetime) anchor();
  float elapsed_ms = 0;
  check(driver().elapsed_time(&elapsed_ms, anchor_event_.get(), event.get()), "read an event");
  return anchor_time_ + from_milliseconds(elapsed_ms);
}

void DeviceClock::anchor() {
  record(anchor_event_, idle_stream_.get());
  // Waking from a sleep would add its delay to every time, so look at first.
  const TimePoint patience = Clock::now() + std::chrono::microseconds(500);
  while (!has_happened(anchor_event_) && Clock::now() < patience) {
  }
  check(driver().cuEventSynchronize(anchor_event_.get()), "read the GPU's clock");
  anchor_time_ = Clock::now();
}

Stream::Stream(DeviceClock& clock) : clock_(clock) {
  for (Event& event : marks_) event = make_timed_event();
}

void Stream::wait_for(Stream& other) {
  waiting_ = true;
  record(other.reached_, other.get());
  cuda::wait_for(other.reached_, get());
}

WorkQueue::Mark Stream::mark() {
  waiting_ = false;
  record(marks_.at(next_mark_ % mark_capacity), get());
  return next_mark_++;
}

std::optional<TimePoint> Stream::time_of(Mark mark) {
  const Event& event = marks_.at(mark % mark_capacity);
  if (!has_happened(event)) return std::nullopt;
  return clock_.time_of(event);
}

bool Stream::starts_at_once() {
  return !waiting_ &&
         (next_mark_ == 0 || has_happened(marks_.at((next_mark_ - 1) % mark_capacity)));
}

void Stream::finish() {
  if (driver().cuStreamQuery(get()) == CUDA_SUCCESS) return;
  // cuStreamSynchronize would spin a core.
  check(driver().cuEventRecord(reached_.get(), get()), "finish its work");
  check(driver().cuEventSynchronize(reached_.get()), "finish its work");
}

void Stream::open_range(const char* name) { nvtxRangePushA(name); }

void Stream::close_range() { nvtxRangePop(); }

}  // namespace stereoscope::cuda
