#include "compute/gl/queue.hpp"

#include <glad/gl.h>

#include "compute/gl/context.hpp"

namespace stereoscope::gl {
namespace {

// The GPU's clock drifts against the host's.
constexpr Duration anchor_lifetime = std::chrono::seconds(2);

}  // namespace

Queue::Queue() {
  for (Query& query : marks_) query = make_query();
  check("create timer queries");
}

WorkQueue::Mark Queue::mark() {
  glQueryCounter(marks_.at(next_mark_ % mark_capacity).get(), GL_TIMESTAMP);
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
  GLint64 gpu_ns = 0;
  glGetQueryObjecti64v(query, GL_QUERY_RESULT, &gpu_ns);
  check("read a timer");
  return anchor_time_ + std::chrono::nanoseconds(gpu_ns - anchor_gpu_ns_);
}

void Queue::finish() {
  glFinish();
  check("finish drawing");
}

void Queue::open_range(const char* name) {
  if (GLAD_GL_VERSION_4_3 != 0) glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, name);
}

void Queue::close_range() {
  if (GLAD_GL_VERSION_4_3 != 0) glPopDebugGroup();
}

}  // namespace stereoscope::gl
