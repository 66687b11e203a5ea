#pragma once

#include <cstddef>
#include <ctime>
#include <string>

#include "base/time.hpp"

// What the system says about this machine and this process.
namespace stereoscope {

/// Its release, processor type, kernel and C library, with nothing that names the user or the host.
std::string system_description();
/// Empty if it is not set.
std::string environment_variable(const char* name);

std::size_t physical_memory_bytes();
double resident_megabytes();
/// Allocated and not yet freed.
double heap_megabytes();

Duration process_cpu_time();
Duration thread_cpu_time();
std::tm local_time();

bool stderr_is_terminal();
/// Whether windows are meant to open here. It opens none.
bool has_desktop();

}  // namespace stereoscope
