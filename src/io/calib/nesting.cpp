#include "io/calib/nesting.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace stereoscope {
namespace {

class Levels {
 public:
  void open() { most_ = std::max(most_, ++depth_); }
  void close() { depth_ -= depth_ > held_ ? 1 : 0; }
  /// The levels that are open stay so.
  void hold() { held_ = depth_; }
  [[nodiscard]] std::size_t most() const { return most_; }

 private:
  std::size_t depth_ = 0;
  std::size_t held_ = 0;
  std::size_t most_ = 0;
};

std::size_t element_bound(std::string_view text) {
  Levels levels;
  for (std::size_t i = 0; i + 1 < text.size(); ++i) {
    if (text[i] == '"' || text[i] == '\'' || text[i] == '!') levels.hold();
    if (text[i] != '<' || text[i + 1] == '!') continue;
    if (text[i + 1] == '/') {
      levels.close();
    } else {
      levels.open();
    }
  }
  return levels.most();
}

std::size_t bracket_bound(std::string_view text) {
  Levels levels;
  for (const char c : text) {
    switch (c) {
      case '[':
      case '{': levels.open(); break;
      case ']': levels.close(); break;
      case '"':
      case '\'':
      case '#':
      case '/':
      case '!':
      case ':': levels.hold(); break;
      default: break;
    }
  }
  return levels.most();
}

/// YAML also nests by indentation, and within a line as "- - a: b: 1".
std::size_t block_bound(std::string_view text) {
  std::size_t most = 0;
  std::size_t on_line = 0;
  bool indenting = true;
  for (std::size_t i = 0; i + 1 < text.size(); ++i) {
    const char c = text[i];
    indenting = c == '\n' || (indenting && c == ' ');
    const bool dash = c == '-' && !is_digit(text[i + 1]) && text[i + 1] != '.';
    if (c == '\n') on_line = 0;
    if (indenting || dash || c == ':') most = std::max(most, ++on_line);
  }
  return most;
}

}  // namespace

std::size_t nesting_bound(std::string_view text, StorageSyntax syntax) {
  if (syntax == StorageSyntax::xml) return element_bound(text);
  return bracket_bound(text) + (syntax == StorageSyntax::yaml ? block_bound(text) : 0);
}

}  // namespace stereoscope
