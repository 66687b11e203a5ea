#pragma once

#include <string>

namespace stereoscope {

/// Undoes what editors do: encodings, byte order marks, line ends and no-break spaces.
std::string tidy_text(std::string content);

}  // namespace stereoscope
