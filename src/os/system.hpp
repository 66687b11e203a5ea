#pragma once

#include <cstddef>
#include <ctime>

#include "base/time.hpp"

// What the system says about this machine and this process.
namespace stereoscope {

std::size_t physical_memory_bytes();
double resident_megabytes();
/// Allocated and not yet freed.
double heap_megabytes();

Duration process_cpu_time();
Duration thread_cpu_time();
std::tm local_time();

bool stderr_is_terminal();

}  // namespace stereoscope
