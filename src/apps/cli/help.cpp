#include "apps/cli/help.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "apps/cli/help_pages.hpp"
#include "apps/viewer/actions.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "capture/options/suggestion.hpp"
#include "os/advice.hpp"

namespace stereoscope {
namespace {

/// A name, with its description in a second column.
std::string help_entry(std::string_view name, std::string_view description,
                       std::size_t column = 28) {
  constexpr std::size_t page_width = 80;
  std::string text;
  std::string line = fmt::format("  {}", name);
  const auto end_line = [&] { text += std::exchange(line, {}) + '\n'; };
  if (line.size() + 2 > column) end_line();
  for (const std::string_view word : split(description, " ")) {
    if (line.size() + 1 + word.size() > page_width) end_line();
    line.resize(std::max(line.size() + 1, column), ' ');
    line += word;
  }
  end_line();
  return text;
}

std::string option_entry(const OptionSpec& spec) {
  return help_entry(trim(fmt::format("{} {}", spec.names, spec.value.placeholder)), spec.help);
}

/// Under their headings.
std::string option_groups(const std::function<bool(const OptionSpec&)>& is_listed) {
  std::map<OptionGroup, std::string> entries{
      {OptionGroup::general,
       help_entry("-h,--help", "Print the help") + help_entry("--version", "Print the version") +
           help_entry("--config FILE.toml", "Read options from a file, as bayer = \"rggb\"")}};
  for (const OptionSpec& spec : option_table()) {
    if (spec.names.starts_with('-') && is_listed(spec)) entries[spec.group] += option_entry(spec);
  }
  // Every command has these, so they come last.
  const std::string general = entries.extract(OptionGroup::general).mapped();
  std::string text;
  for (const auto& [group, lines] : entries)
    text += fmt::format("\n{}:\n{}", name_of(group), lines);
  return text + "\nGeneral:\n" + general;
}

std::string keys_page() {
  std::string text = "Keys in the window:\n";
  for (const Binding& binding : bindings())
    text += help_entry(binding.key_name, binding.description, 14);
  return text;
}

std::string command_introduction(const CommandPage& page) {
  std::string text =
      fmt::format("{}.\nUsage: stereoscope {} [OPTIONS]\n\nExamples:\n", page.summary, page.usage);
  for (const HelpExample& example : page.examples) {
    const std::string arguments = fmt::format(fmt::runtime(example.arguments), advice::two_cameras);
    text += fmt::format("  # {}\n  stereoscope {}\n", example.purpose, arguments);
  }
  return page.notes.empty() ? text : fmt::format("{}\n{}", text, page.notes);
}

std::string command_help(const CommandPage& page) {
  std::string text = command_introduction(page) + "\nCommon options:\n";
  for (const std::string_view key : split(page.common_options, " ")) {
    if (const OptionSpec* spec = find_option(key)) text += option_entry(*spec);
  }
  text += option_groups([&](const OptionSpec& spec) {
    return spec.affects(page.command) && !is_one_of(spec.key, page.common_options);
  });
  if (contains(page.usage, "SOURCE")) text += "\n`stereoscope help sources` lists the sources.\n";
  if (page.command == Command::view) text += "`stereoscope help keys` lists the window's keys.\n";
  return text;
}

std::string overview() {
  std::string text = fmt::format("{}Commands:\n", overview_head());
  for (const CommandPage& page : command_pages())
    text += help_entry(name_of(page.command), page.summary, 14);
  return text.append(overview_foot());
}

std::string whole_help() {
  std::string text;
  for (const CommandPage& page : command_pages())
    text += fmt::format("{}: {}\n", name_of(page.command), command_introduction(page));
  return fmt::format("{}{}{}\n{}", text, sources_page(),
                     option_groups([](const OptionSpec& /*any*/) { return true; }), keys_page());
}

}  // namespace

std::vector<std::string> help_topics() {
  std::vector<std::string> topics{"sources", "keys", "all"};
  for (const CommandPage& page : command_pages()) topics.emplace_back(name_of(page.command));
  return topics;
}

std::string help_text(std::string_view topic) {
  if (topic.empty()) return overview();
  if (topic == "sources") return std::string(sources_page());
  if (topic == "keys") return keys_page();
  if (topic == "all") return whole_help();
  for (const CommandPage& page : command_pages()) {
    if (topic == name_of(page.command)) return command_help(page);
  }
  throw UsageError("there is no help on '{}'.{}", topic,
                   did_you_mean(closest_names(topic, help_topics())));
}

}  // namespace stereoscope
