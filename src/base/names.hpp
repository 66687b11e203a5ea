#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <stereoscope/option_types.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace stereoscope {

template <typename Enum>
constexpr std::size_t count_of = enum_names(Enum{}).size();

template <typename Enum>
constexpr std::array<Enum, count_of<Enum>> all_values() {
  std::array<Enum, count_of<Enum>> values{};
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = static_cast<Enum>(i);
  return values;
}

template <typename Enum>
constexpr std::optional<Enum> from_name(std::string_view name) {
  for (const Enum value : all_values<Enum>()) {
    if (name_of(value) == name) return value;
  }
  return std::nullopt;
}

template <typename Enum>
std::vector<std::string> all_names() {
  constexpr auto names = enum_names(Enum{});
  return {names.begin(), names.end()};
}

/// The value after this one, wrapping round.
template <typename Enum>
constexpr Enum next_value(Enum value) {
  return static_cast<Enum>((static_cast<std::size_t>(value) + 1) % count_of<Enum>);
}

template <typename Enum>
constexpr Enum previous_value(Enum value) {
  return static_cast<Enum>((static_cast<std::size_t>(value) + count_of<Enum> - 1) % count_of<Enum>);
}

}  // namespace stereoscope
