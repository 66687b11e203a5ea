#pragma once

#include <string_view>
#include <system_error>

#include "base/error.hpp"

// What both systems say when standard output or a pipe fails.
namespace stereoscope {

[[noreturn]] inline void fail_standard_output(std::error_code error) {
  throw Error({ErrorKind::output, "to"},
              "cannot write to standard output: {}. Check where it leads, and the free space.",
              error.message());
}

[[noreturn]] inline void refuse_terminal_output() {
  throw UsageError({.option = "to"},
                   "--to - writes video, and standard output is a terminal. Add `| ffplay -` or "
                   "`> FILE.y4m`");
}

[[noreturn]] inline void fail_input_pipe(std::string_view name, std::error_code error) {
  throw Error("cannot read {}: {}. Check what feeds it.", name, error.message());
}

[[noreturn]] inline void refuse_terminal_input() {
  throw UsageError("standard input is a terminal. Pipe frames in, as `TOOL | stereoscope -`");
}

}  // namespace stereoscope
