#pragma once

#include <string>

// Everything in `gl` needs a current context on the calling thread.
namespace stereoscope::gl {

using Function = void (*)();

/// Loads OpenGL's functions for the current context.
void load(Function (*find)(const char* name));

struct ContextInfo {
  std::string renderer;
  std::string version;
  bool software = false;  ///< Rendered by the CPU, as llvmpipe is.
  bool compute = false;   ///< OpenGL 4.3, with persistently mapped buffers.
  int max_texture_side = 0;
};

ContextInfo context_info();

void discard_errors();

/// Throws if any call since the last check failed.
void check(const char* doing);

}  // namespace stereoscope::gl
