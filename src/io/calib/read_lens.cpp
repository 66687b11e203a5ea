#include "io/calib/read_lens.hpp"

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "base/text.hpp"

namespace stereoscope {
namespace {

/// OpenCV's pinhole and fisheye calibrations both write four coefficients, and neither says which.
void choose_four_coefficient_model(const ReadContext& context, const Entry& entry, const Lens& lens,
                                   const Entry* name) {
  const std::vector<double>& c = entry.numbers;
  if (c.size() != 4 || std::ranges::count(c, 0.0) == 4) return;
  // As p1 and p2, the last two would be tiny; and few pinhole models span 100 degrees.
  const bool like_fisheye = std::max(std::abs(c[2]), std::abs(c[3])) > 0.01 ||
                            lens.matrix(0, 2) > 1.2 * lens.matrix(0, 0);
  if (name != nullptr) {
    if (!like_fisheye) return;
    context.report.warn(fmt::format(
        "{} says {}, but its four coefficients look like a fisheye's. If lines stay bent, give "
        "--lens-model equidistant.",
        name->where(), name->text));
    return;
  }
  const std::string ambiguity = fmt::format(
      "{} is ambiguous: four coefficients and no model may be pinhole (k1 k2 p1 p2) or fisheye (k1 "
      "to k4)",
      entry.where());
  if (like_fisheye)
    throw Error("{}, and these look like a fisheye's. Give {}.", ambiguity, lens_model_remedy);
  context.report.warn(
      fmt::format("{}; assuming pinhole. Give {} to settle it.", ambiguity, lens_model_remedy));
}

}  // namespace

Lens read_lens(const ReadContext& context, LensKeys keys) {
  Lens lens{context.options.lens_model.value_or(LensModel::pinhole), context.matrix(*keys.matrix)};
  if (keys.model != nullptr && keys.model->text.empty()) keys.model = nullptr;
  const Entry* flag = keys.fisheye_flag;
  if (keys.model != nullptr) {
    lens.model = context.model(*keys.model);
  } else if (flag != nullptr && !context.options.lens_model) {
    const bool set =
        to_lower(context.use(*flag).text) == "true" || flag->numbers == std::vector{1.0};
    lens.model = set ? LensModel::equidistant : LensModel::pinhole;
  }
  lens.distortion = context.distortion(*keys.distortion, lens.model);
  if (!context.options.lens_model && flag == nullptr && lens.model == LensModel::pinhole)
    choose_four_coefficient_model(context, *keys.distortion, lens, keys.model);
  return lens;
}

/// "camera_model: pinhole" names the projection, and leaves the distortion to another key.
const Entry& decisive_model(const ReadContext& context, const Entry& first, const Entry& second) {
  const auto leaves_it_open = [](const Entry& entry) {
    return entry.text.empty() ||
           (squash(entry.text) == "pinhole" && !contains(entry.path.back(), "dist") &&
            !contains(entry.path.back(), "lens"));
  };
  if (leaves_it_open(first)) return second;
  if (!leaves_it_open(second) && context.model(first) != context.model(second)) {
    throw Error("{} and {} name different lens models. Keep only the right one.", first.where(),
                second.where());
  }
  return first;
}

}  // namespace stereoscope
