#include "compute/gl/queue.hpp"

#include <glad/gl.h>

#include <algorithm>

#include "compute/gl/context.hpp"

namespace stereoscope::gl {
namespace {

// The GPU's clock drifts against the host's.
constexpr Duration anchor_lifetime = std::chrono::seconds(2);
constexpr Duration clock_slack = std::chrono::seconds(1);

/// Intel's counters have 36 bits, and so start again every 69 seconds.
Duration wrapped_difference(std::uint64_t from, std::uint64_t to, int bits) {
  const int unused = 64 - std::clamp(bits, 1, 64);
  return std::chrono::nanoseconds(static_cast<std::int64_t>((to - from) << unused) >> unused);
}

}  // namespace

Queue::Queue() {
  glGetQueryiv(GL_TIMESTAMP, GL_QUERY_COUNTER_BITS, &counter_bits_);
  for (Query& query : marks_) query = make_query();
  check("create timer queries");
}

WorkQueue::Mark Queue::mark() {
  glQueryCounter(marks_.at(next_mark_ % mark_capacity).get(), GL_TIMESTAMP);
  queued_.at(next_mark_ % mark_capacity) = Clock::now();
  return next_mark_++;
}

std::optional<TimePoint> Queue::time_of(Mark mark) {
  const GLuint query = marks_.at(mark % mark_capacity).get();
  GLint available = GL_FALSE;
  glGetQueryObjectiv(query, GL_QUERY_RESULT_AVAILABLE, &available);
  if (available == GL_FALSE) return std::nullopt;
  if (Clock::now() - anchor_time_ > anchor_lifetime) {
    glGetInteger64v(GL_TIMESTAMP, &anchor_gpu_ns_);
    anchor_time_ = Clock::now();
  }
  GLuint64 gpu_ns = 0;
  glGetQueryObjectui64v(query, GL_QUERY_RESULT, &gpu_ns);
  check("read a timer");
  const TimePoint time = anchor_time_ + wrapped_difference(anchor_gpu_ns_, gpu_ns, counter_bits_);
  const TimePoint queued = queued_.at(mark % mark_capacity);
  if (time > queued - clock_slack && time < Clock::now() + clock_slack) return time;
  // Some drivers claim more bits than they count. The host's time stands in for this one mark.
  anchor_time_ = {};
  return queued;
}

void Queue::finish() { Fence().wait(); }

void Queue::open_range(const char* name) {
  if (GLAD_GL_VERSION_4_3 != 0) glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, name);
}

void Queue::close_range() {
  if (GLAD_GL_VERSION_4_3 != 0) glPopDebugGroup();
}

}  // namespace stereoscope::gl
