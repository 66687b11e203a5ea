#pragma once

#include <functional>
#include <string>
#include <vector>

#include "capture/options/options.hpp"

namespace stereoscope {

enum class OptionKind {
  flag,
  value,       ///< The last one given counts.
  comma_list,  ///< "A,B", or an array in a config file.
  repeatable,
};

struct OptionSpec {
  std::string names;  ///< As "-o,--output".
  OptionKind kind;
  std::string placeholder;
  std::string help;
  std::function<void(const std::string&)> apply;
  bool free_text = false;  ///< A path, in which any character may stand.
};

struct OptionGroup {
  std::string title;
  std::vector<Command> commands;  ///< Those that it affects.
  std::vector<OptionSpec> options;
};

/// Colour, stereo output and the window.
std::vector<OptionGroup> picture_option_groups(Options& into);

/// What --show can name.
struct ShownPart {
  std::string_view name;
  bool& shown;
};
std::vector<ShownPart> shown_parts(ViewSettings& view, bool& mosaic);

/// Every option, in the order in which they are applied to `into`.
std::vector<OptionGroup> option_table(Options& into);
std::vector<OptionGroup> recording_option_groups(Options& into);

}  // namespace stereoscope
