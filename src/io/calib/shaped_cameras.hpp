#pragma once

#include <array>
#include <optional>
#include <set>

#include "io/calib/read_context.hpp"
#include "io/calib/shapes.hpp"

namespace stereoscope {

/// The cameras of a home-made file: one for each camera matrix, known by the words that tell its
/// key from the others'. The left one is number 0, the right one 1, and any others follow.
class ShapedCameras {
 public:
  /// `matrices` are camera matrices, or else projections. There is at least one.
  ShapedCameras(const ReadContext& context, ShapedValues matrices);

  /// One or two.
  [[nodiscard]] std::size_t eyes() const { return std::min<std::size_t>(cameras_.size(), 2); }
  [[nodiscard]] const ShapedValue& matrix(std::size_t eye) const {
    return *cameras_.at(eye).matrix;
  }

  /// The camera that a word stands for. If no camera has a number, people count from either 0 or 1.
  [[nodiscard]] std::optional<std::size_t> named_by(const std::string& word, bool from_zero) const;
  /// The innermost camera in the value's name.
  [[nodiscard]] std::optional<std::size_t> owner_of(const ShapedValue& value, bool from_zero) const;
  /// Those of `values` that are the eye's: by their names, or else by their order. Where there
  /// is none, those that are no camera's.
  [[nodiscard]] ShapedValues of_eye(const ShapedValues& values, std::size_t eye) const;

 private:
  struct Camera {
    const ShapedValue* matrix;
    std::set<std::string> words;
  };

  void choose_pair(const ReadContext& context);

  std::vector<Camera> cameras_;
  bool numbered_ = false;
};

bool counts_from_zero(const ShapedValues& values);

/// The first, if all have the same numbers, and null if there is none. Throws as
/// `refuse_ambiguous`.
const ShapedValue* only_value(const ShapedValues& values, std::string_view what,
                              std::string_view roles);

}  // namespace stereoscope
