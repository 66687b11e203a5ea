#include <opencv2/core.hpp>

#include "calib/flatten.hpp"
#include "calib/syntax.hpp"

namespace stereoscope {
namespace {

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

/// OpenCV's parsers recurse without limit. This errs towards too deep, but not on real files.
bool nests_too_deep(std::string_view text, bool xml) {
  constexpr int limit = 8 * max_nesting;
  int depth = 0;
  int on_line = 0;
  for (std::size_t i = 0; i + 1 < text.size() && depth + on_line <= limit; ++i) {
    const char c = text[i];
    const char next = text[i + 1];
    if (xml) {
      if (c == '<' && next != '!' && next != '?') depth += next == '/' ? -1 : 1;
    } else if (c == '[' || c == '{') {
      ++depth;
    } else if (c == ']' || c == '}') {
      --depth;
    } else if (c == '\n' || c == ',') {
      on_line = 0;
    } else if (c == ':' || c == '-') {
      ++on_line;
    }
    depth = std::max(depth, 0);
  }
  return depth + on_line > limit;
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

void parse_with_opencv(std::string_view text, Document& document) {
  const bool xml = trim(text).starts_with('<');
  if (xml && !trim(text).ends_with('>')) {
    throw Error("{} ends in the middle of its XML. Copy or save it again.", document.file);
  }
  if (nests_too_deep(text, xml)) refuse_nesting(document);
  try {
    const cv::FileStorage storage(with_header(text, xml),
                                  cv::FileStorage::READ | cv::FileStorage::MEMORY);
    Flattener<StorageTree> flattener(document, 16 * text.size() + 1024);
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
