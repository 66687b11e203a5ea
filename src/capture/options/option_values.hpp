#pragma once

#include <array>
#include <type_traits>

#include "base/error.hpp"
#include "base/names.hpp"
#include "base/text.hpp"
#include "capture/options/option_table.hpp"

// The kinds of value that a row of the table can have. Each takes its field, and knows from the
// field's type how to read and print it.
namespace stereoscope::option_values {

using Texts = std::vector<std::string>;

template <typename Stored>
using Field = Stored& (*)(Options&);

template <typename Stored>
const Stored& look_at(Field<Stored> field, const Options& options) {
  return field(const_cast<Options&>(options));  // A field's function only finds it.
}

/// The value in an `std::optional` or a `Defaulted`, or the type itself.
template <typename Stored>
struct Unwrap : std::type_identity<Stored> {};
template <typename Stored>
requires requires(Stored stored) { *stored; }
struct Unwrap<Stored> : std::remove_cvref<decltype(*std::declval<Stored>())> {};
template <typename Stored>
using Plain = typename Unwrap<Stored>::type;

std::string to_text(Size size);
std::string to_text(const Region& region);
std::string to_text(const Feature& feature);
std::string to_text(const Gamma& gamma);
std::string to_text(std::chrono::nanoseconds time);

template <typename Value>
Texts to_texts(const Value& value) {
  if constexpr (requires { value.has_value(); }) {
    return value ? to_texts(*value) : Texts{};
  } else if constexpr (requires { value.chosen(); }) {
    return to_texts(*value);
  } else if constexpr (std::is_enum_v<Value>) {
    const auto index = static_cast<std::size_t>(value);
    return {index < count_of<Value> ? std::string(name_of(value)) : std::to_string(index)};
  } else if constexpr (std::is_arithmetic_v<Value>) {
    return {fmt::format("{}", value)};
  } else if constexpr (std::is_convertible_v<Value, std::filesystem::path>) {
    return {std::filesystem::path(value).string()};
  } else if constexpr (requires { value.begin(); }) {
    Texts texts;
    for (const auto& item : value) texts.push_back(to_texts(item).front());
    return texts;
  } else {
    return {to_text(value)};
  }
}

// These throw a UsageError that says what would do.

bool to_switch(std::string_view text);
Size to_size(std::string_view text);
Gamma to_gamma(std::string_view text);
ColourMatrix to_matrix(std::string_view text);
std::chrono::nanoseconds to_tolerance(std::string_view text);
Texts to_list(std::string_view text);
Texts to_topics(std::string_view text);
std::vector<DepthFile> to_depth_files(std::string_view text);

/// Lists the choices, after the one that was probably meant. `how_many` is "one" or "any".
[[noreturn]] void refuse_choice(std::string_view text, const Texts& choices,
                                std::string_view how_many = "one");

template <typename Enum>
Enum to_choice(std::string_view text) {
  if (const std::optional<Enum> value = from_name<Enum>(to_lower(trim(text)))) return *value;
  refuse_choice(text, all_names<Enum>());
}

template <typename Number>
Number to_number(std::string_view text, Number least, Number most) {
  const std::optional<Number> value = parse_number<Number>(text);
  if (value && *value >= least && *value <= most) return *value;
  throw UsageError("use a {}number from {} to {}", std::is_integral_v<Number> ? "whole " : "",
                   least, most);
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

/// One text for two that are the same.
Texts shortened(Texts two);

/// Any field, with the function that makes its value from text.
template <typename Stored, typename Convert>
OptionValue parsed(Field<Stored> field, const std::string& placeholder, Convert convert,
                   OptionKind kind = OptionKind::value) {
  OptionValue value{
      kind, placeholder,
      [=](Options& options, std::string_view text) { field(options) = convert(text); },
      [=](const Options& options) { return to_texts(look_at(field, options)); }};
  if constexpr (requires(Stored stored) { stored.chosen(); })
    value.chosen = [=](const Options& options) { return look_at(field, options).chosen(); };
  return value;
}

/// Each use adds an item.
template <typename Item, typename Convert>
OptionValue repeated(Field<std::vector<Item>> field, const std::string& placeholder,
                     Convert convert) {
  return {.kind = OptionKind::repeatable,
          .placeholder = placeholder,
          .parse = [=](Options& options,
                       std::string_view text) { field(options).emplace_back(convert(text)); },
          .print = [=](const Options& options) { return to_texts(look_at(field, options)); },
          .is_path = std::is_same_v<Item, std::filesystem::path>};
}

OptionValue path(Field<std::filesystem::path> field, const std::string& placeholder);

/// Gives the field this value. Turned off, it gives it its default again.
template <typename Stored>
OptionValue flag(Field<Stored> field, Plain<Stored> when_on = true) {
  const auto is_on = [=](const Options& options) {
    const Stored& stored = look_at(field, options);
    if constexpr (requires { stored.chosen(); }) {
      if (!stored.chosen()) return false;
    }
    return stored == when_on;
  };
  return {OptionKind::flag, "",
          [=](Options& options, std::string_view text) {
            if (to_switch(text)) {
              field(options) = when_on;
            } else if (is_on(options)) {
              field(options) = look_at(field, Options{});
            }
          },
          [=](const Options& options) { return to_texts(is_on(options)); }};
}

template <typename Stored>
OptionValue choice(Field<Stored> field, const std::string& placeholder = {}) {
  const Texts names = all_names<Plain<Stored>>();
  OptionValue value =
      parsed(field, placeholder.empty() ? join(names, "|") : placeholder, to_choice<Plain<Stored>>);
  value.choices = names;
  return value;
}

/// "auto" empties the field.
template <typename Enum>
OptionValue choice_or_auto(Field<std::optional<Enum>> field) {
  OptionValue value = choice(field);
  Texts names = value.choices;
  names.insert(names.begin(), "auto");
  value.placeholder = join(names, "|");
  value.parse = [=](Options& options, std::string_view text) {
    const std::string name = to_lower(trim(text));
    const std::optional<Enum> named = from_name<Enum>(name);
    if (!named && name != "auto") refuse_choice(text, names);
    field(options) = named;
  };
  return value;
}

template <typename Stored>
OptionValue number(Field<Stored> field, Plain<Stored> least, Plain<Stored> most,
                   const std::string& placeholder = "N") {
  OptionValue value = parsed(field, placeholder,
                             [=](std::string_view text) { return to_number(text, least, most); });
  value.range = {static_cast<double>(least), static_cast<double>(most),
                 std::is_integral_v<Plain<Stored>>};
  return value;
}

template <typename Number>
OptionValue two_numbers(Field<std::optional<std::array<Number, 2>>> field, Number least,
                        Number most, const std::string& placeholder,
                        LoneValue lone = LoneValue::refused) {
  const auto one = [=](std::string_view text) { return to_number(text, least, most); };
  OptionValue value = parsed(
      field, placeholder, [=](std::string_view text) { return to_two(text, lone, one); },
      OptionKind::comma_list);
  if (lone == LoneValue::serves_both)
    value.print = [both = value.print](const Options& options) { return shortened(both(options)); };
  return value;
}

/// A choice for both eyes, or LEFT,RIGHT.
template <typename Stored>
OptionValue per_eye(Stored Orientation::*member) {
  using Enum = Plain<Stored>;
  const auto both = [=](const Options& options) {
    return std::array{options.orientation[0].*member, options.orientation[1].*member};
  };
  return {OptionKind::comma_list, join(all_names<Enum>(), "|"),
          [=](Options& options, std::string_view text) {
            const auto [left, right] = to_two(text, LoneValue::serves_both, to_choice<Enum>);
            options.orientation[0].*member = left;
            options.orientation[1].*member = right;
          },
          [=](const Options& options) { return shortened(to_texts(both(options))); },
          [=](const Options& options) {
            return both(options)[0].chosen() || both(options)[1].chosen();
          }};
}

/// Takes no other text than these.
OptionValue only(const Texts& allowed, OptionValue value);

// Options that span several fields, or whose text does not follow from their type.

OptionValue bayer_patterns();
OptionValue camera_exposure();
OptionValue camera_gain();
OptionValue frame_rate();
OptionValue baseline_unit();
OptionValue white_balance();
OptionValue shown_parts();

}  // namespace stereoscope::option_values
