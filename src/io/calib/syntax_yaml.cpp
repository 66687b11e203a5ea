#include <yaml-cpp/depthguard.h>
#include <yaml-cpp/yaml.h>

#include "io/calib/flatten.hpp"
#include "io/calib/syntax.hpp"

namespace stereoscope {
namespace {

struct YamlTree {
  using Node = YAML::Node;

  static bool is_map(const Node& node) { return node.IsMap(); }
  static bool is_list(const Node& node) { return node.IsSequence(); }
  static std::string text(const Node& node) { return node.IsScalar() ? node.Scalar() : ""; }
  static void append_scalar(const Node& node, Entry& entry) { append_numbers(entry, text(node)); }

  template <typename Visit>
  static void for_each(const Node& node, const Visit& visit) {  // NOLINT(misc-no-recursion)
    for (const auto& item : node) {
      if (node.IsMap()) {
        visit(text(item.first), item.second);
      } else {
        visit("", item);
      }
    }
  }
};

/// OpenCV writes and accepts a dialect: "%YAML:1.0", "key:[1]", tabs, "//" comments in JSON, and a
/// new document for each append. This gives standard YAML with the same line numbers.
std::string standardise(std::string_view text) {
  std::string standard;
  while (!text.empty()) {
    std::string line(text.substr(0, text.find('\n')));
    text.remove_prefix(std::min(text.size(), line.size() + 1));
    std::ranges::replace(line, '\t', ' ');
    const std::string_view content = trim(line);
    if (content.starts_with('%') || content.starts_with("//") || content == "---" ||
        content == "...")
      line.clear();
    const std::size_t colon = line.find(':');
    if (colon != std::string::npos && line.find_first_of("\"'#[{!") > colon) {
      line.insert(colon + 1, " ");
    }
    standard += line + '\n';
  }
  return standard;
}

}  // namespace

void parse_yaml_or_json(std::string_view text, Document& document) {
  try {
    Flattener<YamlTree>(document, text.size()).add(YAML::Load(standardise(text)));
  } catch (const YAML::DeepRecursion&) {
    refuse_nesting(document);
  } catch (const YAML::Exception& failure) {
    throw Error("{}, line {}: this is not valid YAML or JSON ({}). {}.", document.file,
                failure.mark.line + 1, failure.msg,
                contains(text, "\n\t") && !trim(text).starts_with('{')
                    ? "Indent it with spaces, not tabs"
                    : "Correct it there or just above");
  }
}

}  // namespace stereoscope
