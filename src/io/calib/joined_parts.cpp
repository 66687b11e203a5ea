#include "io/calib/joined_parts.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "base/vectors.hpp"
#include "io/calib/read_context.hpp"

namespace stereoscope {
namespace {

using Numbers = std::vector<double>;

struct Recipe {
  Shape shape;
  std::string_view parts;  ///< In order. After "|" they may be absent, and then count as zero.
  std::size_t width = 1;   ///< How many numbers the first part has; 0 for any.
};

// Of those that start with the same key, the first that fits is taken.
constexpr std::array<Recipe, 22> recipes{{
    {Shape::camera_matrix, "fx fy cx cy"},
    {Shape::camera_matrix, "fx fy ppx ppy"},
    {Shape::camera_matrix, "fx fy px py"},
    {Shape::camera_matrix, "fx fy u0 v0"},
    {Shape::camera_matrix, "fu fv cu cv"},
    {Shape::camera_matrix, "focallengthx focallengthy principalpointx principalpointy"},
    {Shape::camera_matrix, "focallength principalpoint", 2},
    {Shape::camera_matrix, "fc cc", 2},
    {Shape::distortion, "k1 k2 p1 p2 | k3 k4 k5 k6 s1 s2 s3 s4"},
    {Shape::distortion, "k1 k2 t1 t2 | k3 k4 k5 k6"},
    {Shape::model, "k1 k2 k3 k4"},
    {Shape::distortion, "k1 | k2 p1 p2 k3"},
    {Shape::distortion, "radial | tangential", 0},
    {Shape::rotation, "qx qy qz qw"},
    {Shape::rotation, "x y z w"},
    {Shape::rotation, "rx ry rz"},
    {Shape::translation, "tx ty tz"},
    {Shape::translation, "px py pz"},
    {Shape::translation, "x y z"},
    {Shape::size, "width height"},
    {Shape::size, "cols rows"},
    {Shape::size, "w h"},
}};

/// A key's place in its document. Plain text may repeat a key, once for each camera.
using KeyPlace = std::pair<std::vector<std::string>, std::size_t>;

class PartFinder {
 public:
  explicit PartFinder(const Document& document) {
    std::map<std::vector<std::string>, std::size_t> seen;
    for (const Entry& entry : document.entries) {
      if (entry.numbers.empty() || entry.numbers.size() > 6 || !entry.problem.empty()) continue;
      in_order.emplace_back(entry.path, seen[entry.path]++);
      by_place_[in_order.back()] = &entry;
    }
  }

  [[nodiscard]] const Entry* at(const KeyPlace& place) const {
    const auto found = by_place_.find(place);
    return found == by_place_.end() ? nullptr : found->second;
  }

  /// The numbers of all parts; none unless the key at `first` is the recipe's first part.
  [[nodiscard]] Numbers gather(const Recipe& recipe, const KeyPlace& first) const {
    const std::string_view anchor = recipe.parts.substr(0, recipe.parts.find(' '));
    const std::string& leaf = first.first.back();
    const std::size_t position =
        anchor.size() == 1 && leaf != anchor ? std::string::npos : leaf.find(anchor);
    const std::size_t count = at(first)->numbers.size();
    if (position == std::string::npos || (recipe.width == 0 ? count < 2 : count != recipe.width))
      return {};
    Numbers numbers;
    bool optional = false;
    for (const std::string_view part : split(recipe.parts, " ")) {
      optional = optional || part == "|";
      if (part == "|") continue;
      KeyPlace place = first;
      place.first.back().replace(position, anchor.size(), part);
      const Entry* entry = at(place) != nullptr ? at(place) : tangential_beside(place);
      if (entry == nullptr && !optional) return {};
      const std::size_t width = recipe.width == 0 ? 2 : recipe.width;
      const Numbers found = entry != nullptr ? entry->numbers : Numbers(width);
      if (!numbers.empty() && found.size() != width) return {};
      numbers.insert(numbers.end(), found.begin(), found.end());
    }
    return numbers;
  }

  /// Whether this is k1 of coefficients that count from k0, and so not the first of them.
  [[nodiscard]] bool follows_k0(KeyPlace place) const {
    return replace_first(place.first.back(), "k1", "k0") && at(place) != nullptr;
  }

  std::vector<KeyPlace> in_order;

 private:
  /// For radial/p1, the value of tangential/p1.
  [[nodiscard]] const Entry* tangential_beside(KeyPlace place) const {
    std::vector<std::string>& path = place.first;
    return path.size() > 1 && replace_first(path[path.size() - 2], "radial", "tangential")
               ? at(place)
               : nullptr;
  }

  std::map<KeyPlace, const Entry*> by_place_;
};

/// Into OpenCV's order and one of its lengths.
void arrange_distortion(const Recipe& recipe, Numbers& numbers) {
  // The radial coefficients after the second go behind the two tangential ones.
  if (recipe.width == 0) std::rotate(numbers.begin() + 2, numbers.end() - 2, numbers.end());
  while (!numbers.empty() && numbers.back() == 0) numbers.pop_back();
  const std::size_t rational = numbers.size() <= 8 ? 8 : 12;
  numbers.resize(numbers.size() <= 5 ? 5 : rational);
}

/// The key's levels, less the part's name.
std::vector<Words> shared_levels(const Entry& entry, std::string_view anchor) {
  std::vector<Words> levels = transformed(split(entry.key, "/."), words_of);
  Words& leaf = levels.back();
  // The part may be several words, as k and 1, or some of one, as in "fxl".
  std::size_t skip = join(leaf, "").find(anchor);
  std::size_t left = skip == std::string::npos ? 0 : anchor.size();
  for (std::string& word : leaf) {
    const std::size_t start = std::min(skip, word.size());
    const std::size_t length = std::min(left, word.size() - start);
    word.erase(start, length);
    skip -= start;
    left -= length;
  }
  std::erase(leaf, "");
  return levels;
}

void add_joined(const Recipe& recipe, const Entry& first, Numbers numbers,
                std::vector<ShapedValue>& values) {
  const std::string_view anchor = recipe.parts.substr(0, recipe.parts.find(' '));
  ShapedValue value{.shape = recipe.shape,
                    .entry = first,
                    .levels = shared_levels(first, anchor),
                    .from_parts = true};
  if (recipe.shape == Shape::model) {
    // Four radial coefficients and no tangential ones are a fisheye's.
    value.entry.text = "equidistant";
    values.push_back(value);
    value.shape = Shape::distortion;
  } else if (recipe.shape == Shape::distortion) {
    arrange_distortion(recipe, numbers);
  } else if (recipe.shape == Shape::rotation && numbers.size() == 4) {
    const std::optional<cv::Matx33d> matrix = matrix_of_quaternion(numbers);
    if (!matrix) return;
    numbers.assign(std::begin(matrix->val), std::end(matrix->val));
  } else if (anchor == "x" ? !value.says("t tvec trans* pos*")
                           : anchor == "rx" && value.says("euler* rpy ypr deg*")) {
    return;
  }
  value.entry.numbers = std::move(numbers);
  value.entry.shape.clear();
  values.push_back(std::move(value));
}

}  // namespace

std::vector<ShapedValue> join_parts(const Document& document) {
  const PartFinder finder(document);
  std::vector<ShapedValue> values;
  for (const KeyPlace& place : finder.in_order) {
    if (finder.follows_k0(place)) continue;
    for (const Recipe& recipe : recipes) {
      Numbers numbers = finder.gather(recipe, place);
      if (numbers.empty()) continue;
      add_joined(recipe, *finder.at(place), std::move(numbers), values);
      break;
    }
  }
  return values;
}

}  // namespace stereoscope
