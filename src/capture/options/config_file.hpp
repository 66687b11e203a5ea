#pragma once

#include <string>
#include <vector>

namespace stereoscope {

/// An option as text: its long name without dashes, and its values. A switch has "true".
struct Setting {
  std::string name;
  std::vector<std::string> values;
};

std::string to_toml(const std::vector<Setting>& settings);

}  // namespace stereoscope
