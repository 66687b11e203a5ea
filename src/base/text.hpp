#pragma once

#include <charconv>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Text helpers that ignore the locale.
namespace stereoscope {

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }

std::string to_lower(std::string_view text);
std::string_view trim(std::string_view text);
/// The letters and digits alone, in lower case: "Camera_MatrixL" gives "cameramatrixl".
std::string squash(std::string_view text);

constexpr bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

/// The non-empty pieces between any of the separators.
std::vector<std::string_view> split(std::string_view text, std::string_view separators);
std::string join(const std::vector<std::string>& pieces, std::string_view separator);
/// `words` are separated by spaces, as "am pm".
bool is_one_of(std::string_view word, std::string_view words);
/// Says whether `part` was found.
bool replace_first(std::string& text, std::string_view part, std::string_view with = {});

/// Orders "frame2" before "frame10".
bool natural_less(std::string_view a, std::string_view b);

/// From true, false, on, off, 1 or 0, in any letter case.
std::optional<bool> parse_switch(std::string_view text);

/// The number that the whole text spells, if it does.
template <typename Number>
std::optional<Number> parse_number(std::string_view text) {
  text = trim(text);
  if (text.starts_with('+')) text.remove_prefix(1);
  Number value{};
  const char* end = text.data() + text.size();
  const auto result = std::from_chars(text.data(), end, value);
  if (result.ec != std::errc{} || result.ptr != end) return std::nullopt;
  return value;
}

}  // namespace stereoscope
