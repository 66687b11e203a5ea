#include "apps/bench/busy_work.hpp"

#include <glad/gl.h>

#include <algorithm>

#include "apps/bench/measuring.hpp"
#include "base/error.hpp"
#include "compute/gl/context.hpp"
#include "embedded/busy_comp.hpp"

namespace stereoscope::bench {

BusyWork::BusyWork(Duration length)
    : program_(gl::make_compute_program(embedded::busy_comp)),
      result_(gl::make_device_buffer(sizeof(float))) {
  constexpr int attempts = 12;
  for (int attempt = 0; attempt < attempts; ++attempt) {
    const double share = to_milliseconds(time([&] {
                           queue();
                           glFinish();
                         })) /
                         to_milliseconds(length);
    if (attempt > 1 && std::abs(share - 1) < 0.03) return;
    rounds_ = static_cast<int>(std::clamp(rounds_ / share, 1.0, 1e8));
  }
  throw Error("this driver cannot be kept busy for {} ms at a time. Leave out --flip-ms.",
              to_milliseconds(length));
}

void BusyWork::queue() const {
  glUseProgram(program_.get());
  glUniform1i(0, rounds_);
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, result_.get());
  glDispatchCompute(1, 1, 1);
  glMemoryBarrier(GL_ALL_BARRIER_BITS);
  glFlush();
  gl::check("queue its stand-in for a flip");
}

}  // namespace stereoscope::bench
