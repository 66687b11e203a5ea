#include <CLI/CLI.hpp>
#include <algorithm>
#include <map>
#include <span>

#include "apps/cli/output.hpp"
#include "apps/cli/output_names.hpp"
#include "apps/viewer/actions.hpp"
#include "base/error.hpp"
#include "base/log.hpp"
#include "base/text.hpp"
#include "capture/input_guard.hpp"
#include "capture/options/config_values.hpp"
#include "capture/options/option_table.hpp"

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
    {"export SOURCE [SOURCE] -o DIR", "Save every pair as PNG, or as FILE.mp4, .mkv or .mov", 1, 2},
    {"record SOURCE [SOURCE] -o FILE.mcap", "Record the raw pairs, with no window", 1, 2},
    {"histogram SOURCE [SOURCE]", "Print each frame's peak, mean and clipped share", 1, 2},
    {"check SOURCE [SOURCE]", "Say what is wrong with this rig", 1, 2},
    {"maps --calib FILE -o FILE.npz", "Save a calibration's remap tables", 0, 0},
    {"info [SOURCE [SOURCE]]", "Describe a source, a calibration or this machine", 0, 2},
    {"list", "Find cameras, on the network too", 0, 0},
    {"bench", "Measure every engine and interop mode", 0, 0},
}};

const CommandSpec& spec_of(Command command) {
  return command_specs.at(static_cast<std::size_t>(command));
}

struct Registered {
  const OptionGroup* group;
  const OptionSpec* spec;
  CLI::Option* option;
  std::string origin;  ///< As "rig.toml, line 3: ", if the value comes from a config file.

  [[nodiscard]] const std::string& name() const { return option->get_lnames().front(); }
  [[nodiscard]] bool affects(Command command) const {
    return std::ranges::count(group->commands, command) > 0;
  }
};

CLI::Option* add_option(CLI::App& app, const OptionSpec& spec) {
  if (spec.kind == OptionKind::flag)
    return app.add_flag(spec.names)->description(spec.help)->take_last();
  // One value each time, so that a source may follow any option.
  CLI::Option* option =
      app.add_option(spec.names)->description(spec.help)->type_name(spec.placeholder);
  return spec.kind == OptionKind::value ? option->take_last() : option->take_all();
}

bool is_on(const Registered& entry) {
  try {
    return entry.option->as<bool>();
  } catch (const CLI::ConversionError&) {
    throw UsageError("{}{} cannot be '{}': use true or false", entry.origin,
                     entry.option->get_name(), entry.option->results().back());
  }
}

void apply(const Registered& entry, Options& options) {
  std::vector<std::string> values = entry.option->results();
  if (values.size() > 1 && entry.origin.empty() && entry.spec->kind == OptionKind::comma_list &&
      !adds_up(*entry.spec)) {
    log::warn("--{0} is given more than once, and is read as --{0} {1}", entry.name(),
              join(values, ","));
  }
  if (entry.spec->kind == OptionKind::comma_list) values = {join(values, ",")};
  if (entry.spec->kind == OptionKind::value) values = {values.back()};
  if (entry.spec->kind == OptionKind::flag && !is_on(entry)) return;
  if (const std::string& title = entry.group->title;
      title == "Frames" || title == "Cameras" || title == "Calibration")
    options.input_settings.push_back({entry.name(), values});
  for (const std::string& value : values) {
    try {
      entry.spec->apply(value);
      options.recording.given[entry.name()] = value;
    } catch (const Error& failure) {
      throw UsageError("{}{} cannot be '{}': {}", entry.origin, entry.option->get_name(), value,
                       failure.what());
    }
  }
}

/// Whether the command line has this option, or another that says the same thing.
bool is_overruled(const Registered& entry, const std::vector<Registered>& entries) {
  static const std::map<std::string, std::string> rivals{
      {"bayer", "pixel-format"}, {"bits", "pixel-format"},  {"packing", "pixel-format"},
      {"rectify", "no-rectify"}, {"no-rectify", "rectify"}, {"calib", "maps"},
      {"maps", "calib"}};
  const auto rival = rivals.find(entry.name());
  return std::ranges::any_of(entries, [&](const Registered& other) {
    const bool typed = other.origin.empty() && other.option->count() > 0;
    return typed && (&other == &entry || (rival != rivals.end() && other.name() == rival->second));
  });
}

/// Adds a config file's settings to those that the command line left out.
void add_config(CLI::App& app, std::vector<Registered>& entries, const std::string& path) {
  if (path.empty()) return log::warn("--config is empty, so no file is read");
  std::map<const CLI::Option*, std::vector<std::string>> from_file;
  for (const ConfigEntry& line : read_config(path)) {
    std::string name = to_lower(line.key);
    std::ranges::replace(name, '_', '-');
    const auto entry =
        std::ranges::find(entries, app.get_option_no_throw("--" + name), &Registered::option);
    if (entry == entries.end()) {
      throw UsageError(
          "{}: '{}' is not an option. Write long options without their dashes, outside any [table]",
          line.place, line.key);
    }
    const std::vector<std::string> values = values_for(*entry->spec, line);
    const auto [earlier, is_first] = from_file.emplace(entry->option, values);
    if (!is_first && !adds_up(*entry->spec)) {
      if (earlier->second == values) continue;
      throw UsageError("{} sets '{}' twice. Keep one", line.place, name);
    }
    if (is_overruled(*entry, entries)) continue;
    entry->origin = line.place + ": ";
    for (const std::string& value : values) entry->option->add_result(value);
  }
}

constexpr std::string_view use_duration =
    "--seconds is for bench, and does not end a recording. Use --duration";

/// To ignore this one would fill the disk.
bool is_duration_by_mistake(const Registered& entry, Command command) {
  return command == Command::record && entry.option->count() > 0 && entry.name() == "seconds";
}

/// A config file may serve several commands, so only the command line's strays are told of.
void tell_of_strays(const std::vector<Registered>& entries, Command command) {
  for (const Registered& entry : entries) {
    if (is_duration_by_mistake(entry, command)) throw UsageError("{}", use_duration);
    if (entry.option->count() > 0 && !entry.affects(command))
      log::warn("{} has no effect on {}", entry.option->get_name(), name_of(command));
  }
}

void check_rectifying(const Options& options) {
  if (options.recording.given.contains("rectify") && options.recording.given.contains("no-rectify"))
    log::warn("--rectify and --no-rectify are both given, and --rectify wins");
  if (!options.calibration.calib.empty() && !options.calibration.maps.empty()) {
    throw UsageError("--calib and --maps each say how to rectify. Give one of them");
  }
}

std::string help_text(const CLI::App& app, const std::vector<Registered>& entries,
                      std::optional<Command> command) {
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
  }
  for (const Registered& entry : entries)
    entry.option->group(!command || entry.affects(*command) ? entry.group->title : "");
  text += CLI::Formatter().make_groups(&app, CLI::AppFormatMode::Normal);
  if (command.value_or(Command::view) != Command::view) return text;
  text += "\nKeys:\n";
  for (const Binding& binding : bindings())
    text += fmt::format("  {:<10}{}\n", binding.key_name, binding.description);
  return text;
}

/// The library has no commands, so every option counts there.
std::optional<Options> parse(std::vector<std::string> words, bool for_library) {
  Options options;
  CLI::App app;
  std::string config;
  app.set_help_flag();
  const CLI::Option* help = app.add_flag("-h,--help")
                                ->description("Print this help; after a command, that command's")
                                ->configurable(false);
  const CLI::Option* version =
      app.add_flag("--version")->description("Print the version")->configurable(false);
  app.add_option("--config", config, "Read options from a file, as bayer = \"rggb\"")
      ->type_name("FILE.toml")
      ->configurable(false);
  app.add_option("SOURCE", options.sources);
  const std::vector<OptionGroup> table = option_table(options);
  std::vector<Registered> entries;
  for (const OptionGroup& group : table) {
    for (const OptionSpec& spec : group.options)
      entries.push_back({&group, &spec, add_option(app, spec)});
  }

  try {
    std::ranges::reverse(words);
    app.parse(words);
    const std::optional<Command> command = for_library || options.sources.empty()
                                               ? std::nullopt
                                               : from_name<Command>(options.sources.front());
    if (command) options.sources.erase(options.sources.begin());
    options.command = command.value_or(Command::view);
    if (help->count() + version->count() > 0) {
      if (for_library)
        throw UsageError("--help and --version are for the command line. Leave them out");
      print(help->count() > 0 ? help_text(app, entries, command)
                              : "stereoscope " STEREOSCOPE_VERSION "\n");
      return std::nullopt;
    }
    if (!for_library) tell_of_strays(entries, options.command);
    if (app.count("--config") > 0) add_config(app, entries, config);
    for (const Registered& entry : entries) {
      if (is_duration_by_mistake(entry, options.command))
        log::warn("{}{}", entry.origin, use_duration);
      if (entry.option->count() > 0 && (for_library || entry.affects(options.command)))
        apply(entry, options);
    }
  } catch (const CLI::Error& failure) {
    throw UsageError("{}", failure.what());
  }
  if (!for_library) {
    check_sources(options);
    refuse_shared_outputs(options, config);
    check_output_names(options);
  }
  check_rectifying(options);
  return options;
}

}  // namespace

void check_sources(const Options& options) {
  const CommandSpec& spec = spec_of(options.command);
  const std::size_t count = options.sources.size();
  if (count < spec.least_sources)
    throw UsageError("no source is given. Name one or two, or try `stereoscope demo`");
  if (count <= spec.most_sources) return;
  if (spec.most_sources == 0) {
    throw UsageError(
        "{} takes no source, but got '{}'. Each calibration file needs a --calib of its own",
        name_of(options.command), options.sources[0]);
  }
  throw UsageError(
      "{} sources are given, and two is the most. Quote a glob, as 'left*.pgm', and give each "
      "calibration file a --calib of its own",
      count);
}

std::optional<Options> parse_command_line(int count, const char* const* arguments) {
  return parse({arguments + std::min(count, 1), arguments + count}, false);
}

Options parse_library_options(const std::vector<std::string>& words) {
  return parse(words, true).value();
}

}  // namespace stereoscope
