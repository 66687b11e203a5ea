#pragma once

#include <string_view>
#include <vector>

#include "capture/options/option_table.hpp"

// The help's own words. Each option's are in the option table, and help.hpp lays them all out.
namespace stereoscope {

struct HelpExample {
  std::string_view purpose;
  std::string_view arguments;  ///< As a shell takes them.
};

struct CommandPage {
  Command command;
  std::string_view summary;
  std::string_view usage;
  std::vector<HelpExample> examples;
  std::string_view common_options;  ///< Their keys, with spaces between.
  std::string_view notes;           ///< Whole lines.
};

/// In the order in which a new rig needs them.
const std::vector<CommandPage>& command_pages();

/// The first screen, above and below the commands.
std::string_view overview_head();
std::string_view overview_foot();
std::string_view sources_page();

}  // namespace stereoscope
