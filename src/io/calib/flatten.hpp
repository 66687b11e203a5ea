#pragma once

#include <optional>
#include <string>

#include "base/error.hpp"
#include "base/text.hpp"
#include "io/calib/document.hpp"

namespace stereoscope {

/// Turns a parser's tree into a document's entries. `Tree` adapts the parser's nodes, with
/// `is_map`, `is_list`, `text`, `append_scalar` and `for_each(node, visit(key, child))`.
template <typename Tree>
class Flattener {
 public:
  using Node = typename Tree::Node;

  /// All work counts against a budget in step with the text, as YAML's aliases multiply it.
  Flattener(Document& document, std::size_t text_bytes)
      : document_(document), budget_(4 * text_bytes + 200'000) {}

  // NOLINTBEGIN(misc-no-recursion): `enter` bounds the depth
  void add(const Node& node, const std::string& key = "", int depth = 0) {
    enter(depth);
    if (const MatrixKeys matrix = matrix_keys(node); matrix.data && !holds_map(*matrix.data)) {
      add_matrix(matrix, document_.add(key), depth);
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

  /// The `rows`, `cols`, `dt` and `data` of OpenCV and ROS.
  struct MatrixKeys {
    std::optional<Node> rows;
    std::optional<Node> columns;
    std::optional<Node> type;
    std::optional<Node> data;
  };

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

  void add_matrix(const MatrixKeys& matrix, Entry& entry, int depth) {
    gather(*matrix.data, entry, depth, 0);
    const std::optional<double> rows = number(matrix.rows);
    const std::optional<double> columns = number(matrix.columns);
    if (!rows || !columns || !entry.problem.empty()) return;
    const std::string type = matrix.type ? to_lower(Tree::text(*matrix.type)) : "d";
    spend(type.size());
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

  MatrixKeys matrix_keys(const Node& node) {
    MatrixKeys keys;
    if (!Tree::is_map(node)) return keys;
    Tree::for_each(node, [&](const std::string& name, const Node& item) {
      spend(1 + name.size());
      const std::string word = squash(name);
      if (word == "rows" && !keys.rows) keys.rows.emplace(item);
      if (word == "cols" && !keys.columns) keys.columns.emplace(item);
      if (word == "dt" && !keys.type) keys.type.emplace(item);
      if (word == "data" && !keys.data) keys.data.emplace(item);
    });
    return keys;
  }

  std::optional<double> number(const std::optional<Node>& node) {
    if (!node) return std::nullopt;
    spend(Tree::text(*node).size());
    Entry value;
    Tree::append_scalar(*node, value);
    return value.numbers.size() == 1 ? std::optional(value.numbers.front()) : std::nullopt;
  }

  /// DepthAI's lists are of pairs, each a number and a map.
  static bool holds_map(const Node& node) {
    if (!Tree::is_list(node) || node.size() == 0) return Tree::is_map(node);
    const Node first = *node.begin();
    return Tree::is_map(first) || is_keyed_pair(first) || is_keyed_pair(node);
  }

  static bool is_keyed_pair(const Node& node) {
    return Tree::is_list(node) && node.size() == 2 && Tree::is_map(*++node.begin());
  }

  void enter(int depth) {
    if (depth > max_nesting) refuse_nesting(document_);
    spend(1);
  }

  void spend(std::size_t amount) {
    if (amount >= budget_) {
      throw Error("{} repeats itself too often through aliases. Save it without them.",
                  document_.file);
    }
    budget_ -= amount;
  }

  Document& document_;
  std::size_t budget_;
};

}  // namespace stereoscope
