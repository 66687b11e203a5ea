#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "base/immovable.hpp"
#include "base/time.hpp"

namespace stereoscope {

/// Work that runs in order: a CUDA stream, an OpenGL context or the calling thread.
class WorkQueue : Immovable {
 public:
  using Mark = std::uint64_t;

  /// A mark can be read until this many later ones have been made.
  static constexpr std::size_t mark_capacity = 256;

  /// Notes the moment at which all work queued so far is done. Does not block.
  virtual Mark mark() = 0;
  /// That moment on the host's clock, or nothing while it lies ahead. Never waits for the work.
  virtual std::optional<TimePoint> time_of(Mark mark) = 0;
  /// Whether the queue is known to be idle, so that the host's clock can stand in for a mark.
  virtual bool starts_at_once() { return false; }
  /// Blocks until all queued work is done.
  virtual void finish() = 0;

  /// Brackets work for a profiler.
  virtual void open_range(const char* /*name*/) {}
  virtual void close_range() {}
};

class HostQueue final : public WorkQueue {
 public:
  Mark mark() override {
    times_.at(next_ % mark_capacity) = Clock::now();
    return next_++;
  }
  std::optional<TimePoint> time_of(Mark mark) override { return times_.at(mark % mark_capacity); }
  void finish() override {}

 private:
  std::array<TimePoint, mark_capacity> times_{};
  Mark next_ = 0;
};

}  // namespace stereoscope
