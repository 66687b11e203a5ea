#pragma once

#include "base/time.hpp"

// What only the files for Linux need.
namespace stereoscope {

/// A reading of the POSIX clock with this id, on our own clock.
TimePoint from_system_clock(int id, Duration reading);

/// From a library that the process has loaded, or with null from any that it links. Null if absent.
void* loaded_symbol(const char* library, const char* name);

}  // namespace stereoscope
