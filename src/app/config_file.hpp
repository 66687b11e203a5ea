#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace stereoscope {

/// An option as text: its long name without dashes, and its values. A switch has "true".
struct Setting {
  std::string name;
  std::vector<std::string> values;
};

/// Reads TOML, or the same with its quotes left out. A key inside a table keeps the table's name.
std::vector<Setting> read_config(const std::filesystem::path& path);

std::string to_toml(const std::vector<Setting>& settings);

}  // namespace stereoscope
