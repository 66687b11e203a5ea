#include "base/saved_text.hpp"

#include <unicode/ucnv.h>
#include <unicode/unistr.h>

namespace stereoscope {
namespace {

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
  std::string result;
  result.reserve(text.size());
  for (std::size_t at = text.find(from); at != std::string_view::npos; at = text.find(from)) {
    result.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return result.append(text);
}

}  // namespace

std::string decode_text(std::string_view content) {
  const auto size = static_cast<std::int32_t>(content.size());
  UErrorCode status = U_ZERO_ERROR;
  std::string text;
  icu::UnicodeString(content.data(), size,
                     ucnv_detectUnicodeSignature(content.data(), size, nullptr, &status))
      .toUTF8String(text);
  return replace_all(replace_all(replace_all(text, "\uFEFF", ""), "\r\n", "\n"), "\r", "\n");
}

std::string tidy_text(std::string_view content) {
  return replace_all(decode_text(content), "\u00A0", " ");
}

}  // namespace stereoscope
