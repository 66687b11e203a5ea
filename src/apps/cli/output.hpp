#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

// Results go to standard output; logs never do.
namespace stereoscope {

using Json = nlohmann::ordered_json;

/// Flushes. Throws if the text could not be written.
void print(std::string_view text);

/// Ends with a newline. Bytes that are not UTF-8, as a file name may hold, become U+FFFD.
std::string to_text(const Json& json, int indent = 2);

/// As indented "key: value" lines, for people.
std::string to_outline(const Json& object);

/// Rounded, so that JSON shows no more digits than mean anything.
double rounded(double value, int decimals);

}  // namespace stereoscope
