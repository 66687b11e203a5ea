#pragma once

#include <string>
#include <string_view>

namespace stereoscope {

/// A text file's content in UTF-8, with "\n" for line ends and without byte order marks. Bytes
/// that are not text become U+FFFD.
std::string decode_text(std::string_view content);

/// The same, with plain spaces for the no-break spaces that come from web pages.
std::string tidy_text(std::string_view content);

}  // namespace stereoscope
