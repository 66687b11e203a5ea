#pragma once

#include <map>
#include <string>
#include <vector>

#include "io/calib/document.hpp"
#include "io/calib/key_words.hpp"

// The values of a home-made calibration, recognised by their numbers.
namespace stereoscope {

enum class Shape {
  camera_matrix,
  distortion,
  projection,
  rotation,
  translation,
  pose,
  size,
  model,
  baseline
};

struct ShapedValue {
  Shape shape{};
  Entry entry;  ///< In OpenCV's layout, though the file may have it transposed or in parts.
  /// The words of each level of its name, outermost first, with "left" and "right" spelt out.
  std::vector<Words> levels;
  bool transposed = false;
  bool from_parts = false;  ///< As fx, fy, cx and cy.
  std::string role;         ///< "k1", "t" and so on, as --calib-keys names it; "d1d2" if twice.

  /// Whether its name has one of the words, or a word that starts with one that ends in "*".
  [[nodiscard]] bool says(std::string_view any_of) const;
  /// The innermost "left" or "right" of its name; empty if there is none.
  [[nodiscard]] std::string side() const;
  /// Likewise, its innermost number.
  [[nodiscard]] std::string number() const;
};

using ShapedValues = std::vector<const ShapedValue*>;

/// What --calib-keys gives for each role, and for "direction".
using NamedKeys = std::map<std::string, std::string>;
NamedKeys parse_named_keys(std::string_view text);

std::vector<ShapedValue> find_shapes(const Documents& documents, const NamedKeys& named = {});

ShapedValues with_shape(const std::vector<ShapedValue>& values, Shape shape);

/// Keeps those that pass the test, unless none does.
template <typename Test>
void prefer(ShapedValues& values, const Test& test) {
  ShapedValues passed = values;
  std::erase_if(passed, [&](const ShapedValue* value) { return !test(*value); });
  if (!passed.empty()) values = passed;
}

/// "a rotation (R), a translation (T)", for a message.
std::string describe_shapes(const std::vector<ShapedValue>& values);

/// Throws for values that may each be `what`. `roles` is the remedy, as "K1=KEY,K2=KEY".
[[noreturn]] void refuse_ambiguous(const ShapedValues& values, std::string_view what,
                                   std::string_view roles);

}  // namespace stereoscope
