#include "base/passwords.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace stereoscope {
namespace {

constexpr std::string_view password_mask = "***";

/// People leave '@', '/' and spaces in a password unescaped, so it runs to the last '@'.
void hide_in_addresses(std::string& text) {
  constexpr std::string_view mark = "://";
  for (std::size_t at = text.find(mark); at != std::string::npos; at = text.find(mark, at)) {
    at += mark.size();
    const std::string_view address = std::string_view(text).substr(at, text.find(mark, at) - at);
    const std::size_t colon = address.find(':');
    const std::size_t sign = address.rfind('@');
    if (sign != std::string::npos && colon < sign)
      text.replace(at + colon + 1, sign - colon - 1, password_mask);
  }
}

/// Up to the first space that is neither quoted nor escaped.
std::size_t value_length(std::string_view value) {
  char quote = 0;
  std::size_t at = 0;
  for (; at < value.size() && (quote != 0 || value[at] != ' '); ++at) {
    if (value[at] == '\\') {
      ++at;
    } else if (at == 0 && (value[at] == '"' || value[at] == '\'')) {
      quote = value[at];
    } else if (value[at] == quote) {
      quote = 0;
    }
  }
  return std::min(at, value.size());
}

bool ends_with_password_key(std::string_view text) {
  constexpr std::size_t longest_key = 16;
  text = trim(text);
  const std::string end = to_lower(text.substr(text.size() - std::min(text.size(), longest_key)));
  return std::ranges::any_of(split("password passwd passphrase pwd -pw ?pass &pass", " "),
                             [&](std::string_view key) { return end.ends_with(key); });
}

void hide_in_settings(std::string& text) {
  for (std::size_t at = text.find('='); at != std::string::npos; at = text.find('=', at + 1)) {
    if (!ends_with_password_key(std::string_view(text).substr(0, at))) continue;
    const std::size_t start = text.find_first_not_of(' ', at + 1);
    if (start != std::string::npos)
      text.replace(start, value_length(std::string_view(text).substr(start)), password_mask);
  }
}

}  // namespace

std::string hide_passwords(std::string_view text) {
  std::string hidden(text);
  // First, as an '@' in such a value would pass for an address's, and take the key with it.
  hide_in_settings(hidden);
  hide_in_addresses(hidden);
  return hidden;
}

}  // namespace stereoscope
