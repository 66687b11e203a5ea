#pragma once

#include "compute/device_info.hpp"

// Everything in `gl` needs a current context on the calling thread.
namespace stereoscope::gl {

using Function = void (*)();

/// Loads OpenGL's functions for the current context.
void load(Function (*find)(const char* name));

ContextInfo context_info();

void discard_errors();

/// Throws if any call since the last check failed.
void check(const char* doing);

}  // namespace stereoscope::gl
