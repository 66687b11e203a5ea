#pragma once

#include <optional>
#include <string>

#include "capture/options/option_table.hpp"

namespace stereoscope {

struct Invocation {
  Command command = Command::view;
  Options options;
};

/// Nothing if it only printed help or the version. Throws UsageError.
std::optional<Invocation> parse_command_line(int count, const char* const* arguments);

/// What to type for help with these arguments, as "stereoscope export --help".
std::string help_command_for(int count, const char* const* arguments);

}  // namespace stereoscope
