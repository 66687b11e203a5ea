// Sections of `key=value` (ZED), or of a name with rows of numbers below it (ROS).
#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "io/calib/syntax.hpp"

namespace stereoscope {
namespace {

constexpr std::size_t max_section_name = 256;

bool starts_like_number(std::string_view line) {
  return is_digit(line.front()) || contains("+-.", line.substr(0, 1)) ||
         to_lower(line).starts_with("nan");
}

std::string_view unquote(std::string_view value) {
  const bool quoted = value.size() >= 2 && value.front() == value.back() &&
                      (value.front() == '"' || value.front() == '\'');
  return quoted ? value.substr(1, value.size() - 2) : value;
}

}  // namespace

void parse_ini(std::string_view text, Document& document) {
  std::string section;
  Entry* open = nullptr;
  for (int number = 1; !text.empty(); ++number) {
    const std::string_view whole = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(text.size(), whole.size() + 1));
    const std::string_view line = trim(whole.substr(0, whole.find_first_of("#;")));
    if (line.empty()) continue;

    if (line.starts_with('[')) {
      if (!line.ends_with(']') || line.size() > max_section_name) {
        throw Error("{}, line {}: this is not a [section] name. Correct the line.", document.file,
                    number);
      }
      section = trim(line.substr(1, line.size() - 2));
      open = nullptr;
    } else if (!starts_like_number(line)) {
      const std::size_t equals = line.find_first_of("=:");
      open = &document.add(fmt::format("{}/{}", section, trim(line.substr(0, equals))));
      if (equals == std::string_view::npos) continue;
      open->text = unquote(trim(line.substr(equals + 1)));
      std::string list = open->text;
      // Beside decimal points, commas can only separate.
      if (contains(list, ".")) std::ranges::replace(list, ',', ' ');
      append_numbers(*open, list);
    } else if (open != nullptr) {
      append_numbers(*open, line);
    } else {
      throw Error("{}, line {}: these numbers have no name above them. Restore the missing line.",
                  document.file, number);
    }
  }
}

}  // namespace stereoscope
