#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace stereoscope {

struct ConfigItem {
  std::string text;
  bool quoted = false;
  /// Unquoted, and with a '#' or ';' that may be a part of it or may start a comment.
  bool doubtful_end = false;
};

/// One `key = value` of a config file. What its items mean depends on the option.
struct ConfigEntry {
  std::string place;  ///< As "rig.toml, line 3".
  std::string key;    ///< After its table's name and a dot, if it is in one.
  bool array = false;
  std::vector<ConfigItem>
      items;          ///< None for a key that stands alone. Nested arrays are flattened.
  std::string whole;  ///< All of the value, if it is no array and has no quotes.
};

/// Reads TOML's keys, strings and arrays, and values whose quotes are left out. Throws a UsageError
/// that gives the line.
std::vector<ConfigEntry> read_config(const std::filesystem::path& path);

/// The number in plain digits if TOML spells one so, as 0x100 and 1_000; else the text.
std::string plain_number(const std::string& text);

}  // namespace stereoscope
