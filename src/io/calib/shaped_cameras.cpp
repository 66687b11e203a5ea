#include "io/calib/shaped_cameras.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "base/vectors.hpp"

namespace stereoscope {
namespace {

constexpr std::string_view matrix_roles = "K1=KEY,K2=KEY";

std::set<std::string> all_words(const ShapedValue& value) {
  std::set<std::string> words;
  for (const Words& level : value.levels) words.insert(level.begin(), level.end());
  return words;
}

/// A file may also hold each camera's matrix for the rectified view, or repeat it as fx and so on.
void drop_repeats(ShapedValues& matrices) {
  prefer(matrices, [](const ShapedValue& value) {
    return !value.says("new* opt* rect* undist* init* guess scaled p proj*");
  });
  const auto is_whole = [](const ShapedValue* value) { return !value->from_parts; };
  if (std::ranges::count_if(matrices, is_whole) >= 2)
    std::erase_if(matrices, std::not_fn(is_whole));
}

/// One matrix for each label, if the matrices have several labels.
ShapedValues one_for_each(const ShapedValues& matrices,
                          std::string (ShapedValue::*label_of)() const) {
  std::map<std::string, ShapedValues> groups;
  for (const ShapedValue* matrix : matrices) groups[(matrix->*label_of)()].push_back(matrix);
  groups.erase("");
  ShapedValues chosen;
  if (groups.size() < 2) return chosen;
  for (auto& [label, group] : groups) {
    prefer(group, [](const ShapedValue& value) { return value.says("stereo"); });
    chosen.push_back(only_value(group, "the same camera's matrix", matrix_roles));
  }
  return chosen;
}

ShapedValues named_matrices(const ShapedValues& matrices) {
  ShapedValues named;
  for (const char* role : {"k1", "k2"}) {
    std::ranges::copy_if(matrices, std::back_inserter(named),
                         [&](const ShapedValue* value) { return contains(value->role, role); });
  }
  if (named.size() == 1)
    throw UsageError({.option = "calib-keys"},
                     "--calib-keys names one camera matrix. Give both, as {}.", matrix_roles);
  return named;
}

}  // namespace

ShapedCameras::ShapedCameras(const ReadContext& context, ShapedValues matrices) {
  ShapedValues found = named_matrices(matrices);
  if (matrices.front()->shape == Shape::camera_matrix) drop_repeats(matrices);
  if (found.empty()) found = one_for_each(matrices, &ShapedValue::side);
  const bool sides_known = !found.empty();
  if (found.empty()) found = one_for_each(matrices, &ShapedValue::number);
  const bool by_number = !sides_known && !found.empty();
  if (found.empty() && matrices.size() > 2)
    refuse_ambiguous(matrices, "a camera of the pair", matrix_roles);
  if (found.empty()) found = matrices;

  for (const ShapedValue* matrix : found) {
    std::set<std::string> words = all_words(*matrix);
    for (const ShapedValue* other : found) {
      if (other != matrix)
        std::erase_if(words, [&](const std::string& word) { return other->says(word); });
    }
    numbered_ = numbered_ || words.contains(matrix->number());
    cameras_.push_back({matrix, std::move(words)});
  }
  if (by_number) {
    choose_pair(context);
  } else if (!sides_known && found.size() == 2) {
    if (found[0]->side() == "right" || found[1]->side() == "left")
      std::swap(cameras_[0], cameras_[1]);
    context.report.warn(
        fmt::format("{}: no key says left or right; assuming that {} is the left camera and {} the "
                    "right. Otherwise give --calib-keys {}.",
                    matrix(0).entry.file, matrix(0).entry.key, matrix(1).entry.key, matrix_roles));
  }
}

void ShapedCameras::choose_pair(const ReadContext& context) {
  const auto number_of = [](const Camera& camera) {
    return parse_number<int>(camera.matrix->number()).value_or(-1);
  };
  const std::vector<int> present = sorted_unique(transformed(cameras_, number_of));
  auto place = cameras_.begin();
  for (const int number : context.choose_cameras(present)) {
    const auto chosen = std::ranges::find(place, cameras_.end(), number, number_of);
    if (chosen == cameras_.end())
      throw UsageError({.option = "cameras"},
                       "--cameras names camera {} twice. Give two different ones.", number);
    std::iter_swap(place++, chosen);
  }
}

std::optional<std::size_t> ShapedCameras::named_by(const std::string& word, bool from_zero) const {
  for (std::size_t camera = 0; camera < cameras_.size(); ++camera) {
    if (cameras_[camera].words.contains(word) && !is_camera_word(word)) return camera;
  }
  if (cameras_.size() > 1 && matrix(0).says(word) && matrix(1).says(word)) return std::nullopt;
  if (word == "left" || (!numbered_ && word == (from_zero ? "0" : "1"))) return 0;
  if (word == "right" || (!numbered_ && word == (from_zero ? "1" : "2"))) return 1;
  return std::nullopt;
}

std::optional<std::size_t> ShapedCameras::owner_of(const ShapedValue& value, bool from_zero) const {
  std::optional<std::size_t> owner;
  for (const Words& level : value.levels) {
    for (const std::string& word : level) {
      if (const auto camera = named_by(word, from_zero)) owner = camera;
    }
  }
  return owner;
}

ShapedValues ShapedCameras::of_eye(const ShapedValues& values, std::size_t eye) const {
  const bool from_zero = counts_from_zero(values);
  std::map<std::optional<std::size_t>, ShapedValues> owned;
  for (const ShapedValue* value : values) owned[owner_of(*value, from_zero)].push_back(value);
  // As with no names at all, or with P1 and P2 beside K0 and K1.
  const bool in_order = values.size() == 2 && cameras_.size() == 2 &&
                        (!owned.contains(0) || !owned.contains(1)) && values[0]->side().empty() &&
                        values[1]->side().empty();
  if (in_order) return {values[&matrix(eye) < &matrix(1 - eye) ? 0 : 1]};
  return owned.contains(eye) ? owned[eye] : owned[std::nullopt];
}

bool counts_from_zero(const ShapedValues& values) {
  return std::ranges::any_of(values,
                             [](const ShapedValue* value) { return value->says("0 01 10"); });
}

const ShapedValue* only_value(const ShapedValues& values, std::string_view what,
                              std::string_view roles) {
  for (const ShapedValue* value : values) {
    if (!agree(values.front()->entry, value->entry)) refuse_ambiguous(values, what, roles);
  }
  return values.empty() ? nullptr : values.front();
}

}  // namespace stereoscope
