#include "core/saved_text.hpp"

#include <string_view>

namespace stereoscope {
namespace {

/// Keys and numbers are ASCII, so other characters need only keep their place.
std::string narrow_utf16(std::string_view wide) {
  const std::size_t low = wide.starts_with('\xFF') ? 0 : 1;
  std::string text;
  for (std::size_t i = 2; i + 1 < wide.size(); i += 2) {
    const bool ascii = wide[i + 1 - low] == 0 && (wide[i + low] & 0x80) == 0;
    text += ascii ? wide[i + low] : '?';
  }
  return text;
}

}  // namespace

std::string tidy_text(std::string content) {
  if (content.starts_with("\xFF\xFE") || content.starts_with("\xFE\xFF")) {
    content = narrow_utf16(content);
  }
  std::string text;
  text.reserve(content.size());
  for (std::string_view rest = content; !rest.empty();) {
    std::size_t taken = 1;
    if (rest.starts_with("\xEF\xBB\xBF")) {
      taken = 3;
    } else if (rest.starts_with("\xC2\xA0")) {
      text += ' ';
      taken = 2;
    } else if (!rest.starts_with("\r\n")) {
      text += rest.front() == '\r' ? '\n' : rest.front();
    }
    rest.remove_prefix(taken);
  }
  return text;
}

}  // namespace stereoscope
