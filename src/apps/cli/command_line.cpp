#include "apps/cli/command_line.hpp"

#include <algorithm>

#include "apps/cli/help.hpp"
#include "apps/cli/output.hpp"
#include "apps/cli/output_names.hpp"
#include "apps/start/launcher.hpp"
#include "base/error.hpp"
#include "base/log.hpp"
#include "base/text.hpp"
#include "capture/options/option_words.hpp"
#include "capture/options/options.hpp"
#include "capture/options/suggestion.hpp"
#include "capture/publishing.hpp"
#include "os/new_file.hpp"
#include "sink/input_guard.hpp"

namespace stereoscope {
namespace {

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
  const bool takes_sources = find_option("sources")->affects(command);
  const bool needs_one = takes_sources && command != Command::info;
  const bool prints = command == Command::calibrate && !options.print.empty();
  if (options.sources.empty() && (!needs_one || prints)) return;
  if (command == Command::view && wants_start_screen(options)) return;
  if (takes_sources) return stereoscope::check_sources(options);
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
  return incomplete && words.sources.size() <= 2 && is_taken(words.sources.front()) ? std::nullopt
                                                                                    : named;
}

/// The topic, if the words ask for help. `help` may be a source's name too.
std::optional<std::string> wanted_help(const OptionWords& words) {
  std::vector<std::string> rest = words.sources;
  const bool by_word = !rest.empty() && rest.front() == "help";
  if (!by_word && !words.help) return std::nullopt;
  if (by_word) rest.erase(rest.begin());
  std::string topic = rest.empty() || rest.front() == "help" ? "" : rest.front();
  const bool is_topic = std::ranges::count(help_topics(), topic) > 0;
  if (words.help) return is_topic ? topic : "";
  if (is_taken("help") && (!is_topic || is_taken(topic))) return std::nullopt;
  return topic;
}

/// Throws if the first word is no source, and was surely meant as a command.
void refuse_mistyped_command(const OptionWords& words) {
  if (words.sources.empty()) return;
  const std::string& word = words.sources.front();
  std::vector<std::string> names = all_names<Command>();
  names.insert(names.end(), {"demo", "help"});
  if (std::ranges::count(names, word) > 0 || squash(word) != to_lower(word) || is_taken(word))
    return;
  const std::vector<std::string> meant = closest_names(word, names);
  if (meant.empty() && words.sources.size() <= 2 && words.find("output") == nullptr) return;
  throw UsageError("'{}' is not a command, a file or a folder.{}", word, did_you_mean(meant));
}

}  // namespace

std::optional<Invocation> parse_command_line(int count, const char* const* arguments) {
  OptionWords words = read_words({arguments + std::min(count, 1), arguments + count});
  const std::optional<std::string> topic = wanted_help(words);
  if (topic.value_or("").empty()) refuse_mistyped_command(words);
  if (topic || words.version) {
    print(topic ? help_text(*topic) : "stereoscope " STEREOSCOPE_VERSION "\n");
    return std::nullopt;
  }
  const std::optional<Command> named = named_command(words);
  if (named) words.sources.erase(words.sources.begin());
  const Command command = named.value_or(Command::view);
  add_config(words);
  tell_of_strays(words, command);
  Options options = to_options(words, command);
  log::set_level(options.verbosity);
  check_sources(options, command);
  refuse_shared_outputs(options, words.config.value_or(""));
  check_output_names(options, command);
  if (command == Command::view || command == Command::publish) check_targets(options);
  return Invocation{command, std::move(options)};
}

std::string help_command_for(int count, const char* const* arguments) {
  // The words before a bad one still name the command. A shell may have expanded a long glob.
  constexpr int most_words = 64;
  std::vector<std::string> typed(arguments + std::min(count, 1),
                                 arguments + std::min(count, most_words));
  OptionWords words;
  while (!log::try_quietly([&] { words = read_words(typed); })) typed.pop_back();
  const bool is_lost = words.sources.empty() || wanted_help(words) ||
                       !log::try_quietly([&] { refuse_mistyped_command(words); });
  if (is_lost) return "stereoscope --help";
  return fmt::format("stereoscope {} --help",
                     name_of(named_command(words).value_or(Command::view)));
}

}  // namespace stereoscope
