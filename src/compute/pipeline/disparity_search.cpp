#include "compute/pipeline/disparity_search.hpp"

#include <algorithm>
#include <opencv2/imgproc.hpp>
#include <utility>

#include "base/cv_size.hpp"
#include "base/error.hpp"
#include "base/log.hpp"
#include "base/statistics.hpp"

namespace stereoscope {
namespace {

constexpr int end_of(DisparityRange range) { return range.least + range.count; }

/// `count` disparities from 0, towards nearer points.
DisparityRange from_zero(int count, int direction) {
  return {direction > 0 ? 0 : 1 - count, count};
}

/// `now` while it holds the scene and is not far too wide.
DisparityRange range_for_scene(DisparityRange now, DisparityRange scene) {
  // A scene that has grown is likely to go on growing.
  const int spare = divide_up(scene.count, 8);
  const int least = scene.least < now.least ? scene.least - spare : now.least;
  const int end = end_of(scene) > end_of(now) ? end_of(scene) + spare : end_of(now);
  const int widest = std::min(2 * scene.count + 16, DisparityRange::most_count);
  return end - least <= widest ? DisparityRange{least, end - least} : scene;
}

/// A range has margins, so only matching tells where in it the scene is. A small copy serves.
std::vector<float> coarse_disparities(const ImageView& left, const ImageView& right,
                                      DisparityRange range, bool vertical) {
  const Size size = left.format.size;
  const int scale =
      std::min({divide_up(std::max(size.width, size.height), 400), size.width, size.height});
  const ImageFormat format{{size.width / scale, size.height / scale}, left.format.depth};
  const auto shrink = [&](const ImageView& picture) {
    const cv::Mat whole(to_cv(size), format.depth == 8 ? CV_8UC4 : CV_16UC4,
                        const_cast<std::uint8_t*>(picture.pixels));  // NOLINT(*-const-cast)
    cv::Mat small;
    cv::resize(whole, small, to_cv(format.size), 0, 0, cv::INTER_AREA);
    return small;
  };
  std::vector<float> disparities(format.size.area());
  std::vector<std::uint8_t> confidences(format.size.area());
  const int count = std::min(range.count / scale + 3, +DisparityRange::most_count);
  make_cpu_matcher({format, {range.least / scale - 1, count}, vertical})
      ->match({shrink(left).data, shrink(right).data, disparities.data(), confidences.data()});
  for (float& disparity : disparities) disparity *= static_cast<float>(scale);
  return disparities;
}

}  // namespace

std::optional<DisparitySpread> spread_of(std::vector<float> disparities, double ignored,
                                         int direction) {
  std::erase_if(disparities, [](float disparity) { return std::isinf(disparity); });
  if (disparities.empty()) return std::nullopt;
  const double reach = direction * (0.5 - ignored);
  return DisparitySpread{quantile(disparities, 0.5 - reach), median(disparities),
                         quantile(disparities, 0.5 + reach)};
}

DisparitySearch::DisparitySearch(const StereoGeometry& geometry, std::optional<int> count)
    : axis_(geometry),
      has_q_(geometry.q.has_value()),
      given_(count.has_value()),
      range_(from_zero(count.value_or(DisparityRange{}.count), axis_.direction)) {}

std::optional<SceneRange> DisparitySearch::find(const ImageView& left,
                                                const ImageView& right) const {
  if (axis_.direction > 0)
    return find_disparity_range(left, right, axis_.vertical, axis_.at_infinity);
  // It expects near things at the upper end, and leaves more room there.
  // NOLINTNEXTLINE(readability-suspicious-call-argument)
  auto found = find_disparity_range(right, left, axis_.vertical, -axis_.at_infinity);
  if (found) found->range.least = 1 - end_of(found->range);
  return found;
}

void DisparitySearch::look_at(const ImageView& left, const ImageView& right) {
  std::optional<SceneRange> scene = find(left, right);
  if (has_seen_scene_) {
    if (scene) follow(scene->range);
    return;
  }
  // Without a Q, nothing says how the cameras stand.
  constexpr double convincing_share = 0.4;
  bool turned = false;
  if (const double share = scene ? scene->matched_share : 0; !has_q_ && share < convincing_share) {
    const std::optional<SceneRange> by_columns = find_disparity_range(left, right, true);
    turned = by_columns && by_columns->matched_share > 1.5 * share;
    if (turned) scene = by_columns;
  }
  std::vector<float> disparities;
  if (scene) disparities = coarse_disparities(left, right, scene->range, axis_.vertical || turned);
  std::optional<DisparitySpread> spread = spread_of(disparities, 0.05, axis_.direction);
  if (!scene || !spread) {
    if (given_) return;
    return set_doubt(fmt::format(
        "too little of the pair matches to find its disparities, so {} to {} are searched. Run "
        "`stereoscope check` on it, or give --disparities.",
        range_.least, end_of(range_) - 1));
  }
  if (turned) {
    log::info("the pair matches along its columns, so one camera is taken to be above the other");
    axis_.vertical = true;
    axis_.direction = spread->middle < 0 ? -1 : 1;
    if (axis_.direction < 0) std::swap(spread->far, spread->near);
    range_ = from_zero(range_.count, axis_.direction);
  }
  // A small near thing is worth a warning; a few far strays are not worth an error.
  spread->near = spread_of(disparities, 0.01, axis_.direction).value_or(*spread).near;
  judge(*spread);
  follow(scene->range);
}

DisparityRange DisparitySearch::short_of_infinity(DisparityRange range) const {
  // A calibration that has drifted puts the farthest things a little beyond it.
  constexpr int slack = 8;
  if (!has_q_) return range;
  const int infinity = cvRound(axis_.at_infinity);
  const int least = axis_.direction > 0 ? std::max(range.least, infinity - slack) : range.least;
  const int end = axis_.direction > 0 ? end_of(range) : std::min(end_of(range), infinity + slack);
  return end - least > 2 * slack ? DisparityRange{least, end - least} : range_;
}

void DisparitySearch::follow(DisparityRange scene) {
  const bool first = !std::exchange(has_seen_scene_, true);
  if (given_) return;
  // A repeating pattern matches beyond infinity too.
  scene = short_of_infinity(scene);
  range_ = first ? scene : range_for_scene(range_, scene);
  if (scene.count == DisparityRange::most_count && doubt_.empty()) {
    set_doubt(
        fmt::format("the scene may span more than the {} disparities that can be searched, "
                    "so near things may be unknown or wrong. Use smaller frames, as with binning.",
                    scene.count));
  }
}

void DisparitySearch::judge(const DisparitySpread& scene) {
  // A distant scene lies about infinity, give or take the calibration's error.
  constexpr double slack = 2;
  const std::string seen =
      fmt::format("the scene's disparities, {:.0f} to {:.0f} px,", std::min(scene.far, scene.near),
                  std::max(scene.far, scene.near));
  // Cameras that converge give such a scene too, but then none of it lies beyond infinity.
  const bool reversed = axis_.direction * scene.middle < -slack;
  if (has_q_ && axis_.parallax(reversed ? scene.far : scene.middle) < -slack) {
    throw Error({ErrorKind::input, "sources"},
                "the eyes seem to be exchanged: {} reach beyond infinity. Give the left eye "
                "first, or check the calibration.",
                seen);
  }
  if (reversed && given_) {
    throw Error({ErrorKind::input, "disparities"},
                "the eyes seem to be exchanged: {} lie on the other side of 0. Give the left eye "
                "first, or leave out --disparities.",
                seen);
  }
  if (reversed) {
    set_doubt(
        fmt::format("the eyes may be exchanged: {} lie on the other side of 0. Unless the "
                    "cameras converge, give the left eye first.",
                    seen));
  } else if (given_ && axis_.direction * scene.near > range_.count) {
    set_doubt(
        fmt::format("{} pass the search, so near things will be unknown or wrong. Raise "
                    "--disparities, or leave it out.",
                    seen));
  } else {
    doubt_.clear();
  }
}

void DisparitySearch::set_doubt(std::string doubt) {
  if (doubt != doubt_) log::write(log::Level::warning, doubt);
  doubt_ = std::move(doubt);
}

}  // namespace stereoscope
