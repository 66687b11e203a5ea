#include "app/config_file.hpp"

#include <toml++/toml.h>

#include <CLI/CLI.hpp>
#include <nlohmann/json.hpp>
#include <sstream>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/saved_text.hpp"
#include "core/text.hpp"

namespace stereoscope {
namespace {

// NOLINTNEXTLINE(misc-no-recursion): the parser limits the depth
void add_values(const toml::node& node, std::vector<std::string>& values) {
  if (const toml::array* array = node.as_array()) {
    for (const toml::node& item : *array) add_values(item, values);
  } else if (node.is_string()) {
    values.push_back(node.as_string()->get());
  } else {
    std::ostringstream text;
    text << toml::node_view(node);
    values.push_back(text.str());
  }
}

std::vector<Setting> read_strictly(const std::string& text) {
  std::vector<Setting> settings;
  for (const auto& [key, node] : toml::parse(text)) {
    Setting setting{std::string(key.str())};
    const toml::table* table = node.as_table();
    if (table != nullptr && !table->empty())
      setting.name.append(".").append(table->cbegin()->first.str());
    if (table == nullptr) add_values(node, setting.values);
    settings.push_back(setting);
  }
  return settings;
}

/// CLI11 forgives much, but knows no escapes and ends a string at '#'.
std::vector<Setting> read_leniently(const std::string& text) {
  std::istringstream stream(text);
  std::vector<Setting> settings;
  for (const CLI::ConfigItem& item : CLI::ConfigTOML().from_config(stream)) {
    const bool ends_a_table = item.name == "++" || item.name == "--";
    if (!ends_a_table) settings.push_back({item.fullname(), item.inputs});
  }
  return settings;
}

/// Bare where TOML would give the same text back. A JSON string is a TOML string too.
std::string to_toml(const std::string& value) {
  const std::optional<int> whole = parse_number<int>(value);
  if (value == "true" || (whole && std::to_string(*whole) == value)) return value;
  try {
    return nlohmann::json(value).dump();
  } catch (const nlohmann::json::type_error&) {
    throw Error("'{}' is not UTF-8, so a TOML file cannot hold it. Rename it.", value);
  }
}

}  // namespace

std::vector<Setting> read_config(const std::filesystem::path& path) {
  constexpr std::size_t longest = 1 << 20;
  const InputFile file(path);
  const std::string text = tidy_text(file.read_some(0, longest));
  if (file.size() > longest || contains(text, {"\0", 1}))
    throw Error("{} is not a TOML file. Check --config.", file.name());
  try {
    return read_strictly(text);
  } catch (const toml::parse_error&) {
    return read_leniently(text);
  }
}

std::string to_toml(const std::vector<Setting>& settings) {
  std::string text;
  for (const Setting& setting : settings) {
    std::vector<std::string> values;
    for (const std::string& value : setting.values) values.push_back(to_toml(value));
    text += values.size() == 1 ? fmt::format("{} = {}\n", setting.name, values[0])
                               : fmt::format("{} = [{}]\n", setting.name, join(values, ", "));
  }
  return text;
}

}  // namespace stereoscope
