#pragma once

#include <string>
#include <string_view>

#include "capture/json.hpp"

// Results go to standard output; logs never do.
namespace stereoscope {

/// Flushes. Throws if the text could not be written.
void print(std::string_view text);

/// As indented "name: value" lines, with plain names and units, for people.
std::string to_outline(const Json& object);

}  // namespace stereoscope
