#include "apps/cli/command_line.hpp"

#include <algorithm>

#include "apps/cli/output.hpp"
#include "apps/cli/output_names.hpp"
#include "apps/start/launcher.hpp"
#include "apps/viewer/actions.hpp"
#include "base/error.hpp"
#include "base/log.hpp"
#include "base/text.hpp"
#include "capture/options/option_words.hpp"
#include "capture/options/options.hpp"
#include "capture/publishing.hpp"
#include "os/new_file.hpp"
#include "sink/input_guard.hpp"

namespace stereoscope {
namespace {

struct CommandSpec {
  std::string_view usage;
  std::string_view summary;
  std::size_t least_sources;
  std::size_t most_sources;
};

constexpr std::array<CommandSpec, count_of<Command>> command_specs{{
    {"[view] SOURCE [SOURCE]", "Show both eyes in a window", 1, 2},
    {"export SOURCE [SOURCE] -o DIR", "Save the pairs in DIR, as FILE.mp4, or one as FILE.jpg", 1,
     2},
    {"record SOURCE [SOURCE] -o FILE.mcap", "Record the raw pairs, with no window", 1, 2},
    {"histogram SOURCE [SOURCE]", "Print each frame's peak, mean and clipped share", 1, 2},
    {"check SOURCE [SOURCE]", "Say what is wrong with this rig", 1, 2},
    {"maps --calib FILE -o FILE.npz", "Save a calibration's remap tables", 0, 0},
    {"info [SOURCE [SOURCE]]", "Describe a source, a calibration or this machine", 0, 2},
    {"list", "Find cameras, on the network too", 0, 0},
    {"bench", "Measure every engine and interop mode", 0, 0},
    {"depth SOURCE [SOURCE] -o DIR", "Save each pair's disparity, depth or point cloud", 1, 2},
    {"calibrate SOURCE [SOURCE] -o FILE", "Calibrate the rig from views of a --board", 1, 2},
    {"publish SOURCE [SOURCE] --to TARGET", "Send the pairs to ROS 2 or as a stream", 1, 2},
}};

const CommandSpec& spec_of(Command command) {
  return command_specs.at(static_cast<std::size_t>(command));
}

std::string help_line(const std::string& usage, std::string_view help) {
  constexpr std::size_t width = 28;
  if (usage.size() < width) return fmt::format("  {:<{}}{}\n", usage, width, help);
  return fmt::format("  {}\n  {:<{}}{}\n", usage, "", width, help);
}

std::string options_help(std::optional<Command> command) {
  std::map<OptionGroup, std::string> lines{
      {OptionGroup::general,
       help_line("-h,--help", "Print this help; after a command, that command's") +
           help_line("--version", "Print the version") +
           help_line("--config FILE.toml", "Read options from a file, as bayer = \"rggb\"")}};
  for (const OptionSpec& spec : option_table()) {
    if (!spec.names.starts_with('-') || (command && !spec.affects(*command))) continue;
    const std::string usage = fmt::format("{} {}", spec.names, spec.value.placeholder);
    lines[spec.group] += help_line(std::string(trim(usage)), spec.help);
  }
  std::vector<std::string> groups;
  for (const auto& [group, text] : lines)
    groups.push_back(fmt::format("\n{}:\n{}", name_of(group), text));
  return join(groups, "\n");
}

std::string help_text(std::optional<Command> command) {
  std::string text =
      "Stereoscope shows what a stereo camera sees: demosaiced, rectified and on time.\n\n";
  for (const Command each : all_values<Command>()) {
    if (command.value_or(each) == each)
      text += fmt::format("  stereoscope {:<36} {}\n", spec_of(each).usage, spec_of(each).summary);
  }
  if (!command || spec_of(*command).most_sources > 0) {
    text +=
        "\nA SOURCE is a file, a folder, a quoted glob, `demo`, a V4L2 device or aravis:ID.\nTwo "
        "are left, then right.\n";
    text += "A ROS bag, or a data set's folder (EuRoC, KITTI, Middlebury), gives both eyes.\n";
    text += "Other sources are videos, pipes, - (standard input), rtsp://URL and gst:PIPELINE.\n";
  }
  if (command == Command::calibrate)
    text += "\nTo draw a board: stereoscope calibrate --print chess:9x6:25mm -o board.pdf\n";
  text += options_help(command);
  if (command.value_or(Command::view) != Command::view) return text;
  text += "\nKeys:\n";
  for (const Binding& binding : bindings())
    text += fmt::format("  {:<10}{}\n", binding.key_name, binding.description);
  return text;
}

/// A config file may serve several commands, so only the command line's strays are told of.
void tell_of_strays(const OptionWords& words, Command command) {
  for (const auto& [spec, given] : words.given) {
    // To ignore this one would fill the disk.
    if (command == Command::record && spec->key == "seconds") {
      constexpr std::string_view use_duration =
          "--seconds is for bench, and does not end a recording. Use --duration";
      if (given.origin.empty()) throw UsageError({.option = "duration"}, "{}", use_duration);
      log::warn("{}{}", given.origin, use_duration);
    }
    if (given.origin.empty() && !spec->affects(command))
      log::warn("--{} has no effect on {}", spec->key, name_of(command));
  }
}

void check_sources(const Options& options, Command command) {
  const CommandSpec& spec = spec_of(command);
  const bool prints = command == Command::calibrate && !options.print.empty();
  if (options.sources.empty() && (spec.least_sources == 0 || prints)) return;
  if (command == Command::view && wants_start_screen(options)) return;
  if (spec.most_sources > 0) return stereoscope::check_sources(options);
  throw UsageError(
      "{} takes no source, but got '{}'. Each calibration file needs a --calib of its own",
      name_of(command), options.sources[0]);
}

/// The command that the first word names. A newer command's name may still be a source's.
std::optional<Command> named_command(const OptionWords& words) {
  if (words.sources.empty()) return std::nullopt;
  const std::optional<Command> named = from_name<Command>(words.sources.front());
  const bool calibrates = words.find("board") != nullptr || words.find("print") != nullptr;
  const bool writes = named == Command::depth || (named == Command::calibrate && !calibrates);
  const bool incomplete = (writes && words.find("output") == nullptr) ||
                          (named == Command::publish && words.find("to") == nullptr);
  return incomplete && !words.help && words.sources.size() <= 2 && is_taken(words.sources.front())
             ? std::nullopt
             : named;
}

}  // namespace

std::optional<Invocation> parse_command_line(int count, const char* const* arguments) {
  OptionWords words = read_words({arguments + std::min(count, 1), arguments + count});
  const std::optional<Command> named = named_command(words);
  if (named) words.sources.erase(words.sources.begin());
  if (words.help || words.version) {
    print(words.help ? help_text(named) : "stereoscope " STEREOSCOPE_VERSION "\n");
    return std::nullopt;
  }
  const Command command = named.value_or(Command::view);
  add_config(words);
  tell_of_strays(words, command);
  Options options = to_options(words, command);
  log::set_level(options.verbosity);
  check_sources(options, command);
  refuse_shared_outputs(options, words.config.value_or(""));
  check_output_names(options, command);
  check_targets(options);
  return Invocation{command, std::move(options)};
}

}  // namespace stereoscope
