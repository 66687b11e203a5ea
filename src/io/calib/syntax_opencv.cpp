#include <algorithm>
#include <cstddef>
#include <opencv2/core.hpp>
#include <string_view>

#include "base/text.hpp"
#include "io/calib/flatten.hpp"
#include "io/calib/syntax.hpp"

namespace stereoscope {
namespace {

// OpenCV's parsers recurse without limit, so a text must be measured before they see it.

class DepthCounter {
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
  DepthCounter levels;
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
  DepthCounter levels;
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

/// At least as many levels as OpenCV would enter. An element or list that holds a string, a
/// comment or a key is counted as never closed, because those can hide what looks like its end.
std::size_t nesting_bound(std::string_view text) {
  // OpenCV tells XML, JSON and YAML apart by their first character.
  if (trim(text).starts_with('<')) return element_bound(text);
  return bracket_bound(text) + (trim(text).starts_with('{') ? 0 : block_bound(text));
}

struct StorageTree {
  using Node = cv::FileNode;

  static bool is_map(const Node& node) { return node.isMap(); }
  static bool is_list(const Node& node) { return node.isSeq(); }
  static std::string text(const Node& node) { return node.isString() ? node.string() : ""; }

  static void append_scalar(const Node& node, Entry& entry) {
    if (node.isInt() || node.isReal()) {
      entry.numbers.push_back(node.real());
    } else {
      append_numbers(entry, text(node));
    }
  }

  template <typename Visit>
  static void for_each(const Node& node, const Visit& visit) {  // NOLINT(misc-no-recursion)
    for (const Node& item : node) visit(node.isMap() ? item.name() : "", item);
  }
};

std::size_t count_numbers(std::string_view text) {
  std::size_t count = 0;
  for (std::size_t i = 1; i < text.size(); ++i) {
    const char before = text[i - 1];
    const bool starts = before == ' ' || before == ',' || before == '\n' || before == '\t';
    if (starts && text[i] > ' ') ++count;
  }
  return count;
}

void check_limits(std::string_view text, std::size_t max_bytes, const Document& document) {
  // Far more than the limit, as the bound is loose, and far less than fills a stack.
  constexpr std::size_t most_levels = 2000;
  if (nesting_bound(text) > most_levels) {
    throw Error(
        "{} nests more than {} levels deep, or has more than {} matrices or sections, which no "
        "calibration needs. Check the path.",
        document.file, max_nesting, most_levels);
  }
  if (const std::size_t most = max_bytes / sizeof(double); count_numbers(text) > most) {
    throw Error("{} holds more than the limit of {} numbers. Save only the calibration in it.",
                document.file, most);
  }
}

/// OpenCV wants its header on the first line, and a last line that ends.
std::string with_header(std::string_view text, bool xml) {
  const std::string_view content = trim(text);
  if (xml) {
    const std::size_t end = content.starts_with("<?") ? content.find("?>") : std::string_view::npos;
    const std::string_view body = end == std::string_view::npos ? content : content.substr(end + 2);
    return fmt::format("<?xml version=\"1.0\"?>{}\n", body);
  }
  const bool has_header = content.starts_with("%YAML") || content.starts_with('{');
  return fmt::format("{}{}\n", has_header ? "" : "%YAML:1.0\n", content);
}

/// A parse error arrives as "SOURCE(LINE): CAUSE", in a field that depends on OpenCV's version.
std::string describe(const cv::Exception& failure) {
  for (const std::string& field : {failure.func, failure.err}) {
    const std::size_t close = field.rfind("): ");
    const std::size_t open = field.rfind('(', close);
    if (close != std::string::npos && open != std::string::npos) {
      return fmt::format(", line {:.12}: {:.100}", field.substr(open + 1, close - open - 1),
                         field.substr(close + 3));
    }
  }
  return fmt::format(": OpenCV cannot read it ({:.100})", failure.err);
}

}  // namespace

void parse_with_opencv(std::string_view text, std::size_t max_bytes, Document& document) {
  const bool xml = trim(text).starts_with('<');
  if (xml && !trim(text).ends_with('>')) {
    throw Error("{} ends in the middle of its XML. Copy or save it again.", document.file);
  }
  check_limits(text, max_bytes, document);
  try {
    const cv::FileStorage storage(with_header(text, xml),
                                  cv::FileStorage::READ | cv::FileStorage::MEMORY);
    Flattener<StorageTree> flattener(document, text.size());
    for (int root = 0; !storage.root(root).empty(); ++root) flattener.add(storage.root(root));
  } catch (const cv::Exception& failure) {
    throw Error("{}{}. Correct it, or save the file again with OpenCV's FileStorage.",
                document.file, describe(failure));
  } catch (const std::logic_error&) {
    // As an empty key makes it throw.
    throw Error("{} is so malformed that OpenCV cannot say where. Save it again.", document.file);
  }
}

}  // namespace stereoscope
