#include "compute/pipeline/disparity_search.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/log.hpp"

namespace stereoscope {
namespace {

constexpr int end_of(DisparityRange range) { return range.least + range.count; }
constexpr double middle_of(DisparityRange range) { return range.least + (range.count - 1) / 2.0; }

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

}  // namespace

DisparitySearch::DisparitySearch(const StereoGeometry& geometry, std::optional<int> count)
    : axis_(geometry),
      has_q_(geometry.q.has_value()),
      given_(count.has_value()),
      range_(from_zero(count.value_or(DisparityRange{}.count), axis_.direction)) {}

void DisparitySearch::look_at(const ImageView& left, const ImageView& right) {
  std::optional<DisparityRange> scene = find_disparity_range(left, right, axis_.vertical);
  if (!scene && !has_q_ && !has_seen_scene_) {
    // Nothing says how the cameras stand, nor which of them is above.
    scene = find_disparity_range(left, right, true);
    if (scene) {
      log::info("the pair matches along its columns, so one camera is taken to be above the other");
      axis_.vertical = true;
      axis_.direction = middle_of(*scene) < 0 ? -1 : 1;
      range_ = from_zero(range_.count, axis_.direction);
    }
  }
  follow(scene);
}

void DisparitySearch::follow(const std::optional<DisparityRange>& scene) {
  if (has_seen_scene_) {
    if (scene && !given_) range_ = range_for_scene(range_, *scene);
    return;
  }
  if (!scene) {
    if (given_) return;
    return set_doubt(fmt::format(
        "too little of the pair matches to find its disparities, so {} to {} are searched. Run "
        "`stereoscope check` on it, or give --disparities.",
        range_.least, end_of(range_) - 1));
  }
  judge_first(*scene);
  has_seen_scene_ = true;
  if (!given_) range_ = *scene;
}

void DisparitySearch::judge_first(DisparityRange scene) {
  // A distant scene's range lies about infinity, give or take the calibration's error.
  constexpr double slack = 2;
  const double middle = middle_of(scene);
  const std::string seen = fmt::format("about {} to {} px", scene.least, end_of(scene) - 1);
  if (has_q_ && axis_.parallax(middle) < -slack) {
    throw Error({ErrorKind::input, "sources"},
                "the eyes seem to be exchanged: the scene's disparities, {}, lie beyond infinity. "
                "Give the left eye first, or check the calibration.",
                seen);
  }
  const bool reversed = axis_.direction * middle < -slack;
  if (reversed && given_) {
    throw Error({ErrorKind::input, "disparities"},
                "the eyes seem to be exchanged: the scene's disparities, {}, lie on the other side "
                "of 0. Give the left eye first, or leave out --disparities.",
                seen);
  }
  // Less the range's margin.
  const double reach = axis_.direction * middle + scene.count / 4.0;
  if (reversed) {
    set_doubt(
        fmt::format("the eyes may be exchanged: the scene's disparities, {}, lie on the other side "
                    "of 0. Unless "
                    "the cameras converge, give the left eye first.",
                    seen));
  } else if (given_ && reach > range_.count) {
    set_doubt(fmt::format(
        "the scene's disparities are {}, so near things will be unknown or wrong. Raise "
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
