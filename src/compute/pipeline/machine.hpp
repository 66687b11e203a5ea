#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compute/cuda/device.hpp"
#include "compute/gl/context.hpp"
#include "image/mode.hpp"

namespace stereoscope {

/// What this build can do on this machine.
struct Machine {
  cuda::DeviceStatus cuda;
  bool opencv_cuda = false;
  std::optional<gl::ContextInfo> gl;  ///< Empty without a current context.

  static Machine probe(bool has_gl_context);

  /// Why the engine cannot run, with the remedy; empty if it can.
  [[nodiscard]] std::string problem_with(EngineKind engine) const;

  /// The modes that satisfy the request, best first. Throws if an explicit choice cannot be had.
  [[nodiscard]] std::vector<Mode> candidates(const ModeRequest& request) const;
};

}  // namespace stereoscope
