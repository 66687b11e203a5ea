#include "io/calib/shapes.hpp"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <opencv2/core.hpp>
#include <set>

#include "base/error.hpp"
#include "base/text.hpp"
#include "base/vectors.hpp"
#include "io/calib/joined_parts.hpp"
#include "io/calib/key_spelling.hpp"
#include "io/calib/read_context.hpp"

namespace stereoscope {
namespace {

constexpr std::size_t most_shaped_values = 2000;

const std::map<std::string, Shape>& shapes_of_roles() {
  static const std::map<std::string, Shape> shapes{
      {"k1", Shape::camera_matrix}, {"k2", Shape::camera_matrix}, {"d1", Shape::distortion},
      {"d2", Shape::distortion},    {"r", Shape::rotation},       {"t", Shape::translation}};
  return shapes;
}

bool is_camera_matrix(const cv::Matx33d& k) {
  return k(0, 0) > 10 && k(1, 1) > 10 && k(1, 0) == 0 && k(2, 0) == 0 && k(2, 1) == 0 &&
         k(2, 2) == 1;
}

bool all_whole(const std::vector<double>& numbers) {
  return std::ranges::all_of(numbers, [](double number) { return number == std::floor(number); });
}

template <int Side>
void transpose(ShapedValue& value) {
  const auto matrix = cv::Matx<double, Side, Side>(value.entry.numbers.data()).t();
  value.entry.numbers.assign(std::begin(matrix.val), std::end(matrix.val));
  value.transposed = true;
}

std::optional<Shape> shape_of_nine(ShapedValue& value) {
  const cv::Matx33d matrix(value.entry.numbers.data());
  if (is_camera_matrix(matrix)) return Shape::camera_matrix;
  if (is_rotation(matrix)) return Shape::rotation;
  if (!is_camera_matrix(matrix.t())) return std::nullopt;
  transpose<3>(value);
  return Shape::camera_matrix;
}

/// For twelve numbers or sixteen.
std::optional<Shape> shape_of_rows(ShapedValue& value) {
  std::vector<double>& v = value.entry.numbers;
  // An inverted matrix is not exact.
  const auto ends = [&](std::size_t first, std::size_t step) {
    return cv::norm(cv::Vec4d(v[first], v[first + step], v[first + 2 * step], v[15] - 1)) < 1e-6;
  };
  if (v.size() == 16 && !ends(12, 1)) {
    if (!ends(3, 4)) return std::nullopt;
    transpose<4>(value);
  }
  const cv::Matx33d block = cv::Matx34d(v.data()).get_minor<3, 3>(0, 0);
  if (is_rotation(block)) return Shape::pose;
  if (!is_camera_matrix(block)) return std::nullopt;
  v.resize(12);
  return Shape::projection;
}

/// Any three numbers may be either, so here the name must help.
std::optional<Shape> shape_of_three(const ShapedValue& value) {
  ShapedValue leaf;
  for (const Words& level : value.levels) {
    const auto is_telling = [](const std::string& word) {
      return !is_digit(word[0]) && !is_one_of(word, "left right data value values vector");
    };
    if (std::ranges::any_of(level, is_telling)) leaf.levels = {level};
  }
  if (leaf.says("euler* rpy ypr deg* angle* roll")) return std::nullopt;
  const std::string first = leaf.levels.empty() ? "" : leaf.levels[0][0];
  if ((first.starts_with('t') && first.size() == 2) ||
      leaf.says("t tvec* trans* trns pos position baseline offset shift"))
    return Shape::translation;
  if (leaf.says("r om rvec* rot* rodrigues")) return Shape::rotation;
  return leaf.levels.empty() || leaf.says("cam* stereo calib* extrinsic*")
             ? std::optional(Shape::translation)
             : std::nullopt;
}

std::optional<Shape> shape_of_list(const ShapedValue& value) {
  const std::vector<double>& v = value.entry.numbers;
  const std::vector<std::size_t>& sides = value.entry.shape;
  if (std::ranges::count_if(sides, [](std::size_t side) { return side > 1; }) > 1)
    return std::nullopt;
  if (v.size() == 4 && std::ranges::min(v) > 10) {
    const bool named = value.says("k intrinsic* matrix");
    const bool square = v[0] < 2 * v[1] && v[1] < 2 * v[0];
    return named || (square && !all_whole(v)) ? std::optional(Shape::camera_matrix) : std::nullopt;
  }
  const bool fits =
      v.size() == 4 || v.size() == 5 || v.size() == 8 || v.size() == 12 || v.size() == 14;
  if (!fits) return std::nullopt;
  if (value.says("q quat* rot* orientation"))
    return v.size() == 4 ? std::optional(Shape::rotation) : std::nullopt;
  const bool zeros = std::ranges::count(v, 0.0) == std::ssize(v);
  // The third and fourth are small in every model.
  const bool likely = zeros || (!all_whole(v) && std::abs(v[2]) < 1 && std::abs(v[3]) < 1);
  return likely || value.says("dist* d kc") ? std::optional(Shape::distortion) : std::nullopt;
}

bool names_lens_model(const Entry& entry) {
  if (const std::optional<KeyMeaning> meaning = meaning_of(entry))
    return meaning->field == Field::model || meaning->field == Field::fisheye_flag;
  const std::string& leaf = entry.path.back();
  return (contains(leaf, "model") || contains(leaf, "type")) && squash(entry.text) != "none" &&
         !contains(squash(entry.text), "matrix") && !contains(squash(entry.key), "board") &&
         (distortion_model_named(entry.text) ||
          is_one_of(
              squash(entry.text),
              "omni omnidir omnidirectional mei ds doublesphere ucm eucm fov scaramuzza ocam"));
}

std::optional<Shape> shape_of(ShapedValue& value) {
  const Entry& entry = value.entry;
  if (!entry.text.empty() && entry.numbers.size() < 2 && names_lens_model(entry))
    return Shape::model;
  if (!entry.problem.empty()) return std::nullopt;
  switch (entry.numbers.size()) {
    case 0: return std::nullopt;
    case 1:
      return entry.path.back().starts_with("baseline") && entry.path.back().size() <= 14 &&
                     entry.numbers[0] > 0
                 ? std::optional(Shape::baseline)
                 : std::nullopt;
    case 2: return all_whole(entry.numbers) ? std::optional(Shape::size) : std::nullopt;
    case 3: return shape_of_three(value);
    case 9: return shape_of_nine(value);
    case 12:
    case 16:
      if (const std::optional<Shape> shape = shape_of_rows(value)) return shape;
      [[fallthrough]];
    default: return shape_of_list(value);
  }
}

/// An array may hold both cameras' values, one after the other.
std::vector<Entry> unstacked(const Entry& entry) {
  const std::size_t half = entry.numbers.size() / 2;
  if (entry.shape.size() < 2 || entry.shape[0] != 2 || half < 2) return {entry};
  std::vector<Entry> halves(2, entry);
  for (std::size_t i = 0; i < 2; ++i) {
    const auto first = entry.numbers.begin() + static_cast<std::ptrdiff_t>(i * half);
    halves[i].key += fmt::format("/{}", i);
    halves[i].numbers.assign(first, first + static_cast<std::ptrdiff_t>(half));
    halves[i].shape.erase(halves[i].shape.begin());
  }
  return halves;
}

/// The file's own name says whose values it holds, or else its folder's does.
Words words_of_file(const Document& document, const Documents& documents) {
  const std::filesystem::path path(document.file);
  const auto namesakes = std::ranges::count_if(documents, [&](const Document& other) {
    return std::filesystem::path(other.file).filename() == path.filename();
  });
  return words_of((namesakes > 1 ? path.parent_path().filename().string() + ' ' : "") +
                  path.stem().string());
}

/// A key such as "name: left" speaks for the values beside and below it.
void add_stated_sides(const Document& document, std::vector<ShapedValue>& values) {
  for (const Entry& entry : document.entries) {
    if (!is_one_of(entry.path.back(), "name id side eye role label position cameraname frameid"))
      continue;
    const std::string text = squash(entry.text);
    if (contains(text, "left") == contains(text, "right")) continue;
    for (ShapedValue& value : values) {
      const std::vector<std::string>& path = value.entry.path;
      if (path.size() >= entry.path.size() &&
          std::equal(entry.path.begin(), entry.path.end() - 1, path.begin()) &&
          value.side().empty())
        value.levels.insert(value.levels.begin(), {contains(text, "left") ? "left" : "right"});
    }
  }
}

bool is_named_by(const Entry& entry, std::string_view key) {
  const std::filesystem::path file(entry.file);
  const std::string name = file.filename().string();
  if (key.starts_with(name + ':')) key.remove_prefix(name.size() + 1);
  return squash(key) == squash(entry.key) || (key == name && entry.key.starts_with("line "));
}

/// The user's word overrules what the numbers look like.
void give_role(const NamedKeys& named, ShapedValue& value, std::optional<Shape>& shape) {
  for (const auto& [role, key] : named) {
    if (role == "direction" || !is_named_by(value.entry, key)) continue;
    value.role += role;
    if (role != "t" || shape != Shape::pose) shape = shapes_of_roles().at(role);
  }
}

std::vector<ShapedValue> shapes_in(const Document& document, const Words& file_words,
                                   const NamedKeys& named) {
  std::vector<ShapedValue> values;
  const auto add = [&](ShapedValue value) {
    if (!file_words.empty() && value.levels != std::vector<Words>{file_words})
      value.levels.insert(value.levels.begin(), file_words);
    std::optional<Shape> shape = value.from_parts ? value.shape : shape_of(value);
    if (value.says("err* std* sigma* rms* noise bias cov* roi valid* view* points corners"))
      shape.reset();
    if (shape != Shape::model) give_role(named, value, shape);
    if (!shape) return;
    value.shape = *shape;
    values.push_back(std::move(value));
    if (values.size() > most_shaped_values) {
      throw Error(
          "{} holds more than {} matrices and vectors, which no calibration needs. Check the path.",
          document.file, most_shaped_values);
    }
  };
  for (const Entry& whole : document.entries) {
    if (whole.count() > 32) continue;
    for (const Entry& entry : unstacked(whole)) {
      std::vector<std::string_view> levels = split(entry.key, "/.");
      std::erase_if(levels, [](std::string_view level) { return level.starts_with("line "); });
      add({.entry = entry, .levels = transformed(levels, words_of)});
    }
  }
  for (ShapedValue& value : join_parts(document)) add(std::move(value));
  add_stated_sides(document, values);
  return values;
}

/// "mtxl" is a left one if there is a "mtxr" too.
Words with_sides_spelt(const std::string& word, const std::set<std::string>& all) {
  if (word == "l") return {"left"};
  const auto has_twin = [&](std::size_t at) {
    std::string twin = word;
    twin[at] = word[at] == 'l' ? 'r' : 'l';
    return word.size() > 1 && (word[at] == 'l' || word[at] == 'r') && all.contains(twin);
  };
  const auto side = [](char letter) { return letter == 'l' ? "left" : "right"; };
  if (has_twin(word.size() - 1)) return {word.substr(0, word.size() - 1), side(word.back())};
  if (has_twin(0)) return {side(word.front()), word.substr(1)};
  if (word == "lr" || word == "rl") return {side(word[0]), side(word[1])};
  return {word};
}

/// A rotation's first "r" is its own letter, unless another value has an "l" in that place.
void spell_right(ShapedValue& value, const std::set<std::vector<Words>>& names) {
  const std::vector<Words> name = value.levels;
  for (std::size_t level = 0; level < name.size(); ++level) {
    const Words& words = name[level];
    bool may_be_own = value.shape == Shape::rotation || value.shape == Shape::pose;
    for (std::size_t i = 0; i < words.size(); ++i) {
      may_be_own = may_be_own && !is_one_of(words[i], "left to t");
      if (words[i] != "r") continue;
      std::vector<Words> twin = name;
      twin[level][i] = "left";
      const bool leads = i + 1 < words.size() && words[i + 1] == "to";
      if (!may_be_own || leads || names.contains(twin)) value.levels[level][i] = "right";
      may_be_own = false;
    }
  }
}

void spell_sides(std::vector<ShapedValue>& values) {
  std::set<std::string> all;
  for (const ShapedValue& value : values) {
    for (const Words& level : value.levels) all.insert(level.begin(), level.end());
  }
  std::set<std::vector<Words>> names;
  for (ShapedValue& value : values) {
    for (Words& level : value.levels) {
      for (const std::string& word : std::exchange(level, {}))
        std::ranges::copy(with_sides_spelt(word, all), std::back_inserter(level));
    }
    names.insert(value.levels);
  }
  for (ShapedValue& value : values) spell_right(value, names);
}

template <typename Test>
std::string innermost_word(const std::vector<Words>& levels, const Test& test) {
  std::string found;
  for (const Words& level : levels) {
    for (const std::string& word : level) {
      if (test(word)) found = word;
    }
  }
  return found;
}

std::string list_keys(const ShapedValues& values) {
  constexpr std::size_t most_listed = 6;
  std::vector<std::string> keys;
  for (const ShapedValue* value : values) {
    const bool one_file = value->entry.file == values.front()->entry.file &&
                          value->entry.file == values.back()->entry.file;
    const std::string file = std::filesystem::path(value->entry.file).filename().string();
    keys.push_back((one_file ? "" : file + ':') + value->entry.key);
    if (keys.size() == most_listed) break;
  }
  return join(keys, ", ") + (values.size() > most_listed ? ", ..." : "");
}

}  // namespace

bool ShapedValue::says(std::string_view any_of) const {
  return std::ranges::any_of(split(any_of, " "), [&](std::string_view wanted) {
    const auto matches = [&](const std::string& word) {
      return wanted.ends_with('*') ? word.starts_with(wanted.substr(0, wanted.size() - 1))
                                   : word == wanted;
    };
    return !innermost_word(levels, matches).empty();
  });
}

std::string ShapedValue::side() const {
  return innermost_word(levels,
                        [](const std::string& word) { return word == "left" || word == "right"; });
}

std::string ShapedValue::number() const {
  return innermost_word(levels, [](const std::string& word) { return is_digit(word[0]); });
}

NamedKeys parse_named_keys(std::string_view text) {
  NamedKeys named;
  for (const std::string_view item : split(text, ",")) {
    const std::size_t equals = item.find('=');
    const std::string role = to_lower(trim(item.substr(0, equals)));
    const std::string_view key =
        equals == std::string_view::npos ? "" : trim(item.substr(equals + 1));
    const bool known =
        role == "direction"
            ? is_one_of(key, "left-to-right right-to-left world-to-camera camera-to-world")
            : shapes_of_roles().contains(role);
    if (!known || key.empty() || !named.emplace(role, key).second) {
      throw UsageError({.option = "calib-keys"},
                       "--calib-keys cannot use \"{}\". Give each of K1, D1, K2, D2, R and T at "
                       "most once, as K1=KEY, and direction as left-to-right, right-to-left, "
                       "world-to-camera or camera-to-world.",
                       item);
    }
  }
  return named;
}

std::vector<ShapedValue> find_shapes(const Documents& documents, const NamedKeys& named) {
  std::vector<ShapedValue> values;
  for (const Document& document : documents) {
    if (is_our_table_file(document)) continue;
    const Words file_words = documents.size() > 1 ? words_of_file(document, documents) : Words{};
    std::ranges::move(shapes_in(document, file_words, named), std::back_inserter(values));
  }
  spell_sides(values);
  for (const auto& item : named) {
    const auto count = std::ranges::count_if(
        values, [&](const ShapedValue& value) { return contains(value.role, item.first); });
    if (item.first == "direction" || count == 1) continue;
    throw Error({.option = "calib-keys"},
                "{} has {} keys called \"{}\". It holds {}. Give --calib-keys one of those.",
                file_names(documents), count, item.second, describe_shapes(values));
  }
  return values;
}

ShapedValues with_shape(const std::vector<ShapedValue>& values, Shape shape) {
  ShapedValues found;
  for (const ShapedValue& value : values) {
    if (value.shape == shape) found.push_back(&value);
  }
  return found;
}

std::string describe_shapes(const std::vector<ShapedValue>& values) {
  std::vector<std::string> parts;
  for (const auto& [shape, name] : {std::pair{Shape::camera_matrix, "camera matrix"},
                                    {Shape::distortion, "distortion"},
                                    {Shape::projection, "projection"},
                                    {Shape::rotation, "rotation"},
                                    {Shape::translation, "translation"},
                                    {Shape::pose, "transform"},
                                    {Shape::baseline, "baseline"}}) {
    const ShapedValues found = with_shape(values, shape);
    if (!found.empty()) parts.push_back(fmt::format("{} ({})", name, list_keys(found)));
  }
  return parts.empty() ? "nothing shaped like part of a calibration" : join(parts, "; ");
}

void refuse_ambiguous(const ShapedValues& values, std::string_view what, std::string_view roles) {
  throw Error({.option = "calib-keys"},
              "{} is ambiguous: each of {} may be {}. Say which with --calib-keys {}.",
              values.front()->entry.file, list_keys(values), what, roles);
}

}  // namespace stereoscope
