#include "capture/options/config_file.hpp"

#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "base/text.hpp"

namespace stereoscope {
namespace {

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
