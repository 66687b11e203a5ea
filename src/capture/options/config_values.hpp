#pragma once

#include "capture/options/config_syntax.hpp"
#include "capture/options/option_table.hpp"

namespace stereoscope {

/// The values that an entry gives this option, as the command line would. Throws a UsageError,
/// with the line, where that would take a guess.
std::vector<std::string> values_for(const OptionSpec& spec, const ConfigEntry& entry);

/// Whether several lines with this key add up.
bool adds_up(const OptionSpec& spec);

}  // namespace stereoscope
