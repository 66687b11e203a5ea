#pragma once

#include <algorithm>
#include <string>

#include "io/calib/read_context.hpp"

namespace stereoscope {

/// Keys that hold one number each, and differ only between a prefix and a suffix.
struct Scalars {
  using Names = std::initializer_list<std::string_view>;

  const ReadContext& context;
  const Document& document;
  std::string prefix;
  std::string suffix;

  [[nodiscard]] std::string key(std::string_view name) const {
    return prefix + std::string(name) + suffix;
  }
  [[nodiscard]] bool has(std::string_view name) const {
    return document.find(key(name)) != nullptr;
  }
  [[nodiscard]] const Entry& entry(std::string_view name) const {
    return document.require(key(name));
  }
  [[nodiscard]] double get(std::string_view name) const {
    return context.use(entry(name)).scalar();
  }
  [[nodiscard]] double get_or_zero(std::string_view name) const {
    return has(name) ? get(name) : 0;
  }

  [[nodiscard]] std::vector<double> get_all(Names names) const {
    std::vector<double> values;
    for (const std::string_view name : names) values.push_back(get(name));
    return values;
  }

  [[nodiscard]] bool any_of(Names names) const {
    return std::ranges::any_of(names,
                               [&](std::string_view name) { return get_or_zero(name) != 0; });
  }

  [[nodiscard]] cv::Matx33d matrix(Names names = {"fx", "fy", "cx", "cy"}) const {
    return context.matrix(entry(*names.begin()).with(get_all(names)));
  }

  /// Stereolabs' files name no model; this is how their own driver tells.
  [[nodiscard]] bool like_fisheye() const {
    return any_of({"k4"}) && !any_of({"p1", "p2", "k5", "k6"});
  }

  [[nodiscard]] std::vector<double> distortion(LensModel model) const {
    if (model == LensModel::equidistant) return get_all({"k1", "k2", "k3", "k4"});
    std::vector<double> d{get("k1"), get("k2"), get_or_zero("p1"), get_or_zero("p2"),
                          get_or_zero("k3")};
    if (has("k6") || (any_of({"k4", "k5"}) && !like_fisheye()))
      d.insert(d.end(), {get_or_zero("k4"), get_or_zero("k5"), get_or_zero("k6")});
    return d;
  }

  [[nodiscard]] Lens lens(LensModel model) const { return {model, matrix(), distortion(model)}; }
};

}  // namespace stereoscope
