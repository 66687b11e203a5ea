#pragma once

#include <cstddef>
#include <string_view>

// OpenCV's parsers recurse without limit, so a text must be measured before they see it.
namespace stereoscope {

enum class StorageSyntax { xml, json, yaml };

/// At least as many levels as OpenCV would enter. An element or list that holds a string, a
/// comment or a key is counted as never closed, because those can hide what looks like its end.
std::size_t nesting_bound(std::string_view text, StorageSyntax syntax);

}  // namespace stereoscope
