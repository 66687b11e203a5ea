#pragma once

#include <string>
#include <vector>

// For a program's `main`, and never for the library.
namespace stereoscope {

/// Makes the standard streams pass bytes unchanged. Keeps a closed or full output from killing the
/// process, and from leading the log into a file that takes its number. Call it first of all.
void prepare_standard_streams();

/// Those of `main`, in UTF-8.
std::vector<std::string> program_arguments(int count, const char* const* arguments);

/// From now on, Ctrl-C, a request to end and a closed terminal call `handler`, which may do only
/// what a signal handler may. It is told whether the user did that on purpose.
void catch_stop_signals(void (*handler)(bool insistent));

/// At once, with no cleaning up.
[[noreturn]] void end_process(int status);

}  // namespace stereoscope
