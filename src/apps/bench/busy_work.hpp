#pragma once

#include "base/time.hpp"
#include "compute/gl/handles.hpp"
#include "compute/gl/program.hpp"

namespace stereoscope::bench {

/// OpenGL work of a chosen length. Where a display has no vertical blank, it stands in for the
/// wait of a pending flip.
class BusyWork {
 public:
  explicit BusyWork(Duration length);

  /// Does not block.
  void queue() const;

 private:
  gl::Program program_;
  gl::Buffer result_;
  int rounds_ = 10'000;
};

}  // namespace stereoscope::bench
