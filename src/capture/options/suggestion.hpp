#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace stereoscope {

/// The names that a mistyped or shortened word most likely means; none if none is close. Letter
/// case and punctuation do not count.
std::vector<std::string> closest_names(std::string_view typed,
                                       const std::vector<std::string>& names);

/// As " Did you mean a or b?", or empty.
std::string did_you_mean(const std::vector<std::string>& names);

}  // namespace stereoscope
