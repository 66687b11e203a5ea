#include <cmath>
#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "base/passwords.hpp"
#include "base/text.hpp"
#include "capture/options/option_table.hpp"
#include "capture/options/options.hpp"
#include "os/files.hpp"
#include "os/new_file.hpp"

namespace stereoscope {
namespace {

/// Bare where TOML would give the same text back. A JSON string is a TOML string too.
std::string toml_value(const std::string& value) {
  const std::optional<double> number = parse_number<double>(value);
  if (value == "true" || (number && std::isfinite(*number) && fmt::format("{}", *number) == value))
    return value;
  try {
    return nlohmann::json(value).dump();
  } catch (const nlohmann::json::type_error&) {
    throw Error("'{}' is not UTF-8, so a TOML file cannot hold it. Rename it.", value);
  }
}

std::string toml_line(const OptionSpec& spec, std::vector<std::string> values) {
  for (std::string& value : values) value = toml_value(hide_passwords(value));
  return values.size() == 1 ? fmt::format("{} = {}\n", spec.key, values[0])
                            : fmt::format("{} = [{}]\n", spec.key, join(values, ", "));
}

/// Paths are absolute, so that the file serves from any folder.
std::string saved_line(const OptionSpec& spec, const Options& options) {
  std::vector<std::string> values = spec.value.print(options);
  for (std::string& value : values) {
    if (spec.value.is_path) value = normal_name(absolute_name(value)).string();
  }
  return values.empty() ? "" : toml_line(spec, std::move(values));
}

}  // namespace

std::string to_toml(const Options& options) {
  std::string text;
  for (const OptionSpec& spec : option_table()) {
    if (spec.is_given(options)) text += toml_line(spec, spec.value.print(options));
  }
  return text;
}

std::string save_settings(const Options& current, const OptionTexts& recorded, const Grade& left) {
  Options wanted = current;
  wanted.view.help = false;
  Options in_effect = current;
  in_effect.colour.black = left.black;
  in_effect.colour.white = left.white;
  in_effect.colour.white_balance = {left.gains[0], left.gains[2]};
  in_effect.colour.matrix = left.matrix;
  in_effect.colour.gamma = left.gamma;

  std::string text;
  for (const OptionSpec& spec : option_table()) {
    if (!spec.is(OptionSpec::saved)) continue;
    const bool overrules = spec.is(OptionSpec::live) && recorded.contains(spec.key);
    if (spec.is_given(wanted)) {
      text += saved_line(spec, wanted);
    } else if (overrules && spec.value.kind != OptionKind::flag) {
      text += saved_line(spec, in_effect);
    } else if (const OptionSpec* opposite = overrules ? rival_of(spec) : nullptr) {
      text += toml_line(*opposite, {"true"});
    }
  }
  NewFile file("stereoscope.toml", IfExists::number);
  file.write_whole(text);
  return file.path().string();
}

}  // namespace stereoscope
