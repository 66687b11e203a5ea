#pragma once

#include <array>
#include <limits>
#include <optional>
#include <string>
#include <string_view>

#include "base/error.hpp"
#include "base/names.hpp"
#include "base/size.hpp"
#include "base/text.hpp"

// From an option's text to its value. Each throws a UsageError that says what would do.
namespace stereoscope {

template <typename Enum>
std::string choices() {
  return join(all_names<Enum>(), "|");
}

template <typename Enum>
Enum to_choice(std::string_view text) {
  if (const std::optional<Enum> value = from_name<Enum>(to_lower(trim(text)))) return *value;
  throw UsageError("use one of {}", join(all_names<Enum>(), ", "));
}

template <typename Enum>
std::optional<Enum> to_choice_or_auto(std::string_view text) {
  if (to_lower(text) == "auto") return std::nullopt;
  return to_choice<Enum>(text);
}

template <typename Number>
Number to_number(std::string_view text, Number least, Number most) {
  const std::optional<Number> value = parse_number<Number>(text);
  if (value && *value >= least && *value <= most) return *value;
  throw UsageError("use a {}number from {} to {}", std::is_integral_v<Number> ? "whole " : "",
                   least, most);
}

inline Size to_size(std::string_view text, std::string_view option) {
  const std::optional<Size> size = parse_size(text);
  if (!size) throw UsageError("write it as 640x480");
  check_size(*size, option);
  return *size;
}

enum class LoneValue { serves_both, refused };

/// Reads "A,B".
template <typename Convert>
auto to_two(std::string_view text, LoneValue lone, const Convert& convert) {
  const std::vector<std::string_view> parts = split(text, ",");
  if (parts.size() != 2 && (parts.size() != 1 || lone == LoneValue::refused)) {
    throw UsageError("give {} with a comma between",
                     lone == LoneValue::refused ? "two values" : "one value, or two");
  }
  return std::array{convert(parts.front()), convert(parts.back())};
}

}  // namespace stereoscope
