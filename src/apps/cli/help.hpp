#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace stereoscope {

/// Each command's name, and `sources`, `keys` and `all`.
std::vector<std::string> help_topics();

/// The first screen for an empty topic. No line is wider than 80 columns. Throws a UsageError if
/// there is no such topic. The man page and the bash completion are made from these texts.
std::string help_text(std::string_view topic);

}  // namespace stereoscope
