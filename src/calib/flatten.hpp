#pragma once

#include <algorithm>
#include <optional>
#include <string>

#include "calib/document.hpp"
#include "core/error.hpp"
#include "core/text.hpp"

namespace stereoscope {

/// Turns a parser's tree into a document's entries. `Tree` adapts the parser's nodes, with
/// `is_map`, `is_list`, `text`, `append_scalar` and `for_each(node, visit(key, child))`.
template <typename Tree>
class Flattener {
 public:
  using Node = typename Tree::Node;

  /// `budget` bounds the nodes visited, which YAML's aliases could otherwise multiply.
  Flattener(Document& document, std::size_t budget) : document_(document), budget_(budget) {}

  // NOLINTBEGIN(misc-no-recursion): `enter` bounds the depth
  void add(const Node& node, const std::string& key = "", int depth = 0) {
    enter(depth);
    if (Tree::is_map(node) && child(node, "data") && !holds_map(*child(node, "data"))) {
      add_matrix(node, document_.add(key), depth);
    } else if (holds_map(node)) {
      std::size_t position = 0;
      Tree::for_each(node, [&](const std::string& name, const Node& item) {
        const std::string level =
            Tree::is_map(node) ? name.substr(0, max_key_length) : std::to_string(position++);
        add(item, key.empty() ? level : key + '/' + level, depth + 1);
      });
    } else {
      Entry& entry = document_.add(key);
      entry.text = Tree::text(node).substr(0, max_key_length);
      gather(node, entry, depth, 0);
    }
  }

 private:
  static constexpr std::size_t max_key_length = 128;

  void gather(const Node& node, Entry& entry, int depth, std::size_t axis) {
    enter(depth);
    if (!Tree::is_list(node)) {
      const std::size_t before = entry.numbers.size();
      Tree::append_scalar(node, entry);
      const std::size_t added = entry.numbers.size() - before;
      spend(Tree::text(node).size());
      if (axis > 0 && added != 1 && entry.problem.empty()) {
        entry.problem = "has a gap or a missing comma in its list";
      }
      return;
    }
    const bool first_on_axis = entry.shape.size() == axis;
    if (first_on_axis) entry.shape.push_back(0);
    Tree::for_each(node, [&](const std::string& /*name*/, const Node& item) {
      if (first_on_axis) ++entry.shape[axis];
      gather(item, entry, depth + 1, axis + 1);
    });
  }
  // NOLINTEND(misc-no-recursion)

  /// The `rows`, `cols`, `dt` and `data` of OpenCV and ROS.
  void add_matrix(const Node& node, Entry& entry, int depth) {
    gather(*child(node, "data"), entry, depth, 0);
    const std::optional<double> rows = number(node, "rows");
    const std::optional<double> columns = number(node, "cols");
    if (!rows || !columns || !entry.problem.empty()) return;
    const std::optional<Node> type_node = child(node, "dt");
    const std::string type = type_node ? to_lower(Tree::text(*type_node)) : "d";
    const int channels = parse_number<int>(type.substr(0, 1)).value_or(1);
    entry.integers = !type.ends_with('d') && !type.ends_with('f');
    const auto count = static_cast<double>(entry.numbers.size());
    if (*rows * *columns * channels != count) {
      entry.problem = fmt::format("has {} numbers but says it is {} by {}", count, *rows, *columns);
    } else if (*rows >= 1 && *columns >= 1 && channels >= 1) {
      entry.shape = {static_cast<std::size_t>(*rows), static_cast<std::size_t>(*columns)};
      if (channels > 1) entry.shape.push_back(static_cast<std::size_t>(channels));
    }
  }

  static std::optional<Node> child(const Node& map, std::string_view wanted) {
    std::optional<Node> found;
    Tree::for_each(map, [&](const std::string& name, const Node& item) {
      if (!found && name.size() < max_key_length && squash(name) == wanted) found.emplace(item);
    });
    return found;
  }

  static std::optional<double> number(const Node& map, std::string_view name) {
    Entry value;
    if (const std::optional<Node> node = child(map, name)) Tree::append_scalar(*node, value);
    return value.numbers.size() == 1 ? std::optional(value.numbers.front()) : std::nullopt;
  }

  static bool holds_map(const Node& node) {
    return Tree::is_map(node) ||
           (Tree::is_list(node) && node.size() > 0 && Tree::is_map(*node.begin()));
  }

  void enter(int depth) {
    if (depth > max_nesting) refuse_nesting(document_);
    spend(1);
  }

  void spend(std::size_t amount) {
    if (amount >= budget_) {
      throw Error("{} repeats itself through aliases without end. Save it without them.",
                  document_.file);
    }
    budget_ -= amount;
  }

  Document& document_;
  std::size_t budget_;
};

}  // namespace stereoscope
