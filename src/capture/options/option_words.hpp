#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "capture/options/option_table.hpp"

// From command-line words and a config file to `Options`, for the program and the library alike.
namespace stereoscope {

struct OptionWords {
  struct Given {
    std::vector<std::string> values;
    std::string origin;  ///< As "rig.toml, line 3: ", if they come from a config file.
  };

  std::map<const OptionSpec*, Given> given;  ///< So in the table's order.
  std::vector<std::string> sources;          ///< The words that belong to no option.
  std::optional<std::string> config;
  bool help = false;
  bool version = false;

  /// Null if the option is not given.
  [[nodiscard]] const Given* find(std::string_view key) const;
};

/// Throws a UsageError for an unknown option, or one without its value.
OptionWords read_words(const std::vector<std::string>& words);

/// Adds what the config file says and the words leave out.
void add_config(OptionWords& words);

/// With a command, only the options that affect it count.
Options to_options(const OptionWords& words, std::optional<Command> command = {});

}  // namespace stereoscope
