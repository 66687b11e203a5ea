#pragma once

#include "capture/options/option_table.hpp"
#include "capture/options/option_values.hpp"

// The common kinds of option, each of which sets one field.
namespace stereoscope::specs {

using Text = const std::string&;
using Specs = std::vector<OptionSpec>;

inline OptionSpec switch_on(std::string names, std::string help, bool& field) {
  return {std::move(names), OptionKind::flag, "", std::move(help),
          [&field](Text) { field = true; }};
}

inline OptionSpec path(std::string names, std::string placeholder, std::string help,
                       std::filesystem::path& field) {
  return {std::move(names),
          OptionKind::value,
          std::move(placeholder),
          std::move(help),
          [&field](Text text) { field = text; },
          true};
}

template <typename Enum, typename Field>
OptionSpec choice(std::string names, std::string help, Field& field) {
  return {std::move(names), OptionKind::value, choices<Enum>(), std::move(help),
          [&field](Text text) { field = to_choice<Enum>(text); }};
}

template <typename Enum>
OptionSpec automatic(std::string names, std::string help, std::optional<Enum>& field) {
  return {std::move(names), OptionKind::value, "auto|" + choices<Enum>(), std::move(help),
          [&field](Text text) { field = to_choice_or_auto<Enum>(text); }};
}

template <typename Number, typename Field>
OptionSpec number(std::string names, std::string placeholder, std::string help, Field& field,
                  Number least, Number most) {
  return {std::move(names), OptionKind::value, std::move(placeholder), std::move(help),
          [&field, least, most](Text text) { field = to_number(text, least, most); }};
}

}  // namespace stereoscope::specs
