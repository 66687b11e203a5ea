#pragma once

#include <string>

namespace stereoscope {

struct DeviceStatus {
  // Of the current CUDA device and its driver. Each is empty if there is none.
  std::string name;
  std::string capability;   ///< As "8.7".
  std::string driver;       ///< The newest CUDA that it runs, as "12.2".
  bool integrated = false;  ///< Its memory is the host's, as on a Jetson.

  std::string problem;  ///< Why CUDA cannot be used, with the remedy.
  std::string cause;    ///< The same without the remedy.

  void reject(const std::string& why, const std::string& remedy) {
    cause = why;
    problem = why + ". " + remedy;
  }
};

struct ContextInfo {
  std::string renderer;
  std::string version;
  bool software = false;  ///< Rendered by the CPU, as llvmpipe is.
  bool compute = false;   ///< OpenGL 4.3, with persistently mapped buffers.
  int max_texture_side = 0;
};

}  // namespace stereoscope
