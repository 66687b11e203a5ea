#pragma once

#include <string>

namespace stereoscope {

struct DeviceStatus {
  std::string name;     ///< Of the current CUDA device, if there is one.
  std::string problem;  ///< Why there is none, with the remedy.
  std::string cause;    ///< The same without the remedy.

  static DeviceStatus missing(const std::string& why, const std::string& remedy) {
    return {{}, why + ". " + remedy, why};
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
