#pragma once

#include <stop_token>

namespace stereoscope {

/// Turns Ctrl-C and SIGTERM into a stop request, and ends the process if it still runs 1.5 s
/// later, as it would behind a blocked swap. Call it once, before any thread starts. POSIX only.
std::stop_token stop_on_interrupt();

/// For when the work is done: letting go of a camera that is gone takes seconds, so this ends the
/// process if it still runs 1.5 s later.
void hurry_exit();

/// The status that `hurry_exit` ends the process with, in place of success.
void set_hurried_status(int status);

}  // namespace stereoscope
