#include "capture/options/option_words.hpp"

#include <algorithm>
#include <deque>

#include "base/log.hpp"
#include "capture/options/config_syntax.hpp"
#include "capture/options/option_values.hpp"

namespace stereoscope {
namespace {

/// A lone dash and a negative number are not.
bool is_option_word(std::string_view word) {
  const std::size_t start = word.starts_with("--") ? 2 : 1;
  return word.starts_with('-') && word.size() > start &&
         !contains("-! \n", word.substr(start, 1)) && (start == 2 || !is_digit(word[1]));
}

[[noreturn]] void refuse_option(std::string_view typed) {
  throw UsageError("{} is not an option.{}", typed, suggest_option(typed, "--"));
}

/// Takes one option and its value from the front.
void read_option(std::deque<std::string>& rest, OptionWords& into) {
  const std::string word = std::move(rest.front());
  rest.pop_front();
  const bool is_long = word.starts_with("--");
  const std::string whole_name = word.substr(0, word.find('='));
  // Else -overwrite would write to "verwrite".
  if (!is_long && (find_flag('-' + whole_name) != nullptr || is_one_of(word, "-help -version")))
    refuse_option(whole_name);
  const std::string name = is_long ? whole_name : word.substr(0, 2);
  // As in --output=out and -oout.
  std::string attached = word.substr(std::min(name.size() + (is_long ? 1 : 0), word.size()));
  const auto take_value = [&](std::string_view placeholder) {
    if (!attached.empty()) return std::exchange(attached, {});
    if (rest.empty()) throw UsageError("{0} has no value. Write {0} {1}", name, placeholder);
    std::string value = std::move(rest.front());
    rest.pop_front();
    return value;
  };
  if (name == "-h" || name == "--help") {
    into.help = true;
  } else if (name == "--version") {
    into.version = true;
  } else if (name == "--config") {
    if (into.config) throw UsageError("--config is given twice. Put the options in one file");
    into.config = take_value("FILE.toml");
  } else if (const OptionSpec* spec = find_flag(name); spec == nullptr) {
    refuse_option(whole_name);
  } else if (spec->value.kind != OptionKind::flag) {
    into.given[spec].values.push_back(take_value(spec->value.placeholder));
  } else {
    into.given[spec].values.push_back(is_long && !attached.empty() ? attached : "true");
  }
  if (!is_long && !attached.empty()) rest.push_front('-' + attached);  // As in -qv.
}

/// Whether several lines with this key add up.
bool adds_up(const OptionValue& value) {
  // Not LEFT,RIGHT: a second `bayer` is more likely a correction than the right eye's.
  return value.kind == OptionKind::repeatable ||
         (value.kind == OptionKind::comma_list && contains(value.placeholder, "..."));
}

/// The values that an entry gives this option, as the command line would. Throws a UsageError,
/// with the line, where that would take a guess.
std::vector<std::string> values_for(const OptionValue& option, const ConfigEntry& entry) {
  using enum OptionKind;
  if (entry.items.empty() && !entry.array) {
    if (option.kind == flag) return {"true"};
    throw UsageError("{}: {} has no value. Write {} = {}", entry.place, entry.key, entry.key,
                     option.placeholder);
  }
  const bool free_text = option.is_path || option.kind == repeatable;
  if (free_text && std::ranges::any_of(entry.items, &ConfigItem::doubtful_end)) {
    throw UsageError(
        "{}: the # or ; may be a part of {} or start a comment. Put the value in quotes",
        entry.place, entry.key);
  }

  const bool takes_one = option.kind == flag || option.kind == value;
  std::vector<std::string> values;
  if (!entry.whole.empty() && takes_one) {
    values = {entry.whole};
  } else if (!entry.whole.empty() && entry.items.size() == 1) {
    for (const std::string_view word : split(entry.whole, " \t")) values.emplace_back(word);
  } else {
    for (const ConfigItem& item : entry.items) values.push_back(item.text);
  }
  if (takes_one && values.size() != 1) {
    throw UsageError("{}: {} takes one value, and has {}. Give one", entry.place, entry.key,
                     values.size());
  }
  if (!free_text && std::ranges::none_of(entry.items, &ConfigItem::quoted))
    std::ranges::transform(values, values.begin(), plain_number);
  return values;
}

/// Whether the command line has this option, or another that says the same thing.
bool is_typed(const OptionSpec& spec, const OptionWords& words) {
  if (spec.key == "sources") return !words.sources.empty();
  return std::ranges::any_of(std::array{&spec, rival_of(spec)}, [&](const OptionSpec* option) {
    return words.given.contains(option) && words.given.at(option).origin.empty();
  });
}

void apply(const OptionSpec& spec, const OptionWords::Given& given, Options& options) {
  const OptionKind kind = spec.value.kind;
  if (kind == OptionKind::repeatable) {
    for (const std::string& value : given.values) spec.set(options, value, given.origin);
    return;
  }
  if (kind != OptionKind::comma_list || (spec.value.last_counts && given.origin.empty()))
    return spec.set(options, given.values.back(), given.origin);
  const std::string list = join(given.values, ",");
  if (given.values.size() > 1 && given.origin.empty() && !adds_up(spec.value))
    log::warn("--{0} is given more than once, and is read as --{0} {1}", spec.key, list);
  spec.set(options, list, given.origin);
}

}  // namespace

const OptionWords::Given* OptionWords::find(std::string_view key) const {
  const auto found = given.find(find_option(key));
  return found == given.end() ? nullptr : &found->second;
}

OptionWords read_words(const std::vector<std::string>& words) {
  OptionWords result;
  std::deque<std::string> rest(words.begin(), words.end());
  while (!rest.empty() && rest.front() != "--") {
    if (is_option_word(rest.front())) {
      read_option(rest, result);
    } else {
      result.sources.push_back(std::move(rest.front()));
      rest.pop_front();
    }
  }
  if (!rest.empty()) result.sources.insert(result.sources.end(), rest.begin() + 1, rest.end());
  return result;
}

void add_config(OptionWords& words) {
  if (!words.config) return;
  if (words.config->empty()) return log::warn("--config is empty, so no file is read");
  std::map<const OptionSpec*, std::vector<std::string>> from_file;
  for (const ConfigEntry& line : read_config(*words.config)) {
    const OptionSpec* spec = find_option(line.key);
    if (spec == nullptr) {
      throw UsageError(
          "{}: '{}' is not an option.{} Write long options without their dashes, outside any "
          "[table]",
          line.place, line.key, suggest_option(line.key, ""));
    }
    const std::vector<std::string> values = values_for(spec->value, line);
    const auto [earlier, is_first] = from_file.emplace(spec, values);
    if (!is_first && !adds_up(spec->value)) {
      if (earlier->second == values) continue;
      throw UsageError({.option = spec->key}, "{} sets '{}' twice. Keep one", line.place,
                       spec->key);
    }
    if (values.empty() || is_typed(*spec, words)) continue;
    OptionWords::Given& given = words.given[spec];
    given.origin = line.place + ": ";
    given.values.insert(given.values.end(), values.begin(), values.end());
  }
}

Options to_options(const OptionWords& words, std::optional<Command> command) {
  Options options{.sources = words.sources};
  for (const auto& [spec, given] : words.given) {
    if (!command || spec->affects(*command)) apply(*spec, given, options);
  }
  const OptionWords::Given* unrectified = words.find("no-rectify");
  if (unrectified != nullptr && options.mode.rectify.chosen() && options.mode.rectify &&
      option_values::to_switch(unrectified->values.back()))
    log::warn("--rectify and --no-rectify are both given, and --rectify wins");
  check_options(options);
  return options;
}

Options parse_options(const std::vector<std::string>& words,
                      const std::vector<std::string>& sources) {
  OptionWords read = read_words(words);
  if (read.help || read.version)
    throw UsageError("--help and --version are for the command line. Leave them out");
  read.sources.insert(read.sources.begin(), sources.begin(), sources.end());
  add_config(read);
  return to_options(read);
}

Options load_options(const std::filesystem::path& config) {
  return parse_options({"--config", config.string()});
}

}  // namespace stereoscope
