#include <cmath>
#include <opencv2/imgproc.hpp>
#include <span>
#include <vector>

#include "compute/depth/matcher.hpp"

namespace stereoscope {
namespace {

constexpr int reduced_length = 400;
constexpr int reduced_area = 120'000;
constexpr int least_range_confidence = 50;
/// Most unrelated pictures give confident matches at fewer of their pixels than this.
constexpr double least_matched_share = 0.05;
/// Of the matches, at each end: a few wrong ones must not stretch the range.
constexpr double ignored_share = 0.001;
constexpr double most_impossible_share = 0.05;

cv::Mat reduced(const ImageView& picture, double scale) {
  const Size size = picture.format.size;
  const cv::Mat whole(size.height, size.width, picture.format.depth == 8 ? CV_8UC4 : CV_16UC4,
                      const_cast<std::uint8_t*>(picture.pixels));  // NOLINT(*-const-cast)
  const auto shrink = [&](int side) { return std::max(1, cvRound(side / scale)); };
  cv::Mat small;
  cv::resize(whole, small, {shrink(size.width), shrink(size.height)}, 0, 0, cv::INTER_AREA);
  return small;
}

/// The most of these sorted values that one range can hold.
std::span<const float> fullest_range(std::span<const float> values) {
  constexpr float reach = DisparityRange::most_count - 12;
  std::span<const float> fullest;
  for (auto first = values.begin(), end = first; end != values.end(); ++first) {
    while (end != values.end() && *end - *first <= reach) ++end;
    if (end - first > std::ssize(fullest)) fullest = {first, end};
  }
  return fullest;
}

}  // namespace

std::optional<SceneRange> find_disparity_range(const ImageView& left, const ImageView& right,
                                               bool vertical, double at_infinity) {
  const Size size = left.format.size;
  const int whole_length = vertical ? size.height : size.width;
  const double wanted = std::max({1.0, static_cast<double>(whole_length) / reduced_length,
                                  std::sqrt(static_cast<double>(size.area()) / reduced_area)});
  const cv::Mat small_left = reduced(left, wanted);
  const cv::Mat small_right = reduced(right, wanted);
  const int length = vertical ? small_left.rows : small_left.cols;
  const float scale = static_cast<float>(whole_length) / static_cast<float>(length);

  std::vector<float> disparities(small_left.total());
  std::vector<std::uint8_t> confidences(small_left.total());
  make_cpu_matcher({.format = {{small_left.cols, small_left.rows}, left.format.depth},
                    .range = {-length / 3, std::max(1, length * 7 / 8)},
                    .vertical = vertical})
      ->match({small_left.data, small_right.data, disparities.data(), confidences.data()});

  std::vector<float> found;
  for (std::size_t pixel = 0; pixel < disparities.size(); ++pixel)
    if (confidences[pixel] >= least_range_confidence) found.push_back(disparities[pixel] * scale);
  const double share = static_cast<double>(found.size()) / static_cast<double>(disparities.size());
  if (share < least_matched_share) return std::nullopt;
  std::ranges::sort(found);
  const auto possible = std::ranges::lower_bound(found, at_infinity - scale);
  if (static_cast<double>(possible - found.begin()) <
      most_impossible_share * static_cast<double>(found.size()))
    found.erase(found.begin(), possible);
  const auto ignored = static_cast<std::size_t>(ignored_share * static_cast<double>(found.size()));
  const auto all = std::span(found).subspan(ignored, found.size() - 2 * ignored);
  const auto scene = fullest_range(all);
  if (all.size() - scene.size() > 5 * ignored) {
    const float lowest = std::max(all.front(), scene.back() + 12 - DisparityRange::most_count);
    return SceneRange{{cvFloor(lowest) - 6, DisparityRange::most_count}, share};
  }

  // Thin things vanish from the reduced copy, and they are mostly near ones.
  const float spread = scene.back() - scene.front();
  const float room = DisparityRange::most_count - spread;
  const float below = std::min(2 * scale + spread / 10, room / 3);
  const float above = 4 * scale + spread / 4;
  int least = cvFloor(scene.front() - below);
  if (scene.front() >= at_infinity) least = std::max(least, cvFloor(at_infinity));
  constexpr int step = 32;  // Fewer cost as much.
  const int needed = cvCeil(scene.back() + above) - least + 1;
  const int count = step * divide_up(std::max(needed, std::min(whole_length / 8, 128)), step);
  return SceneRange{{least, std::min(count, +DisparityRange::most_count)}, share};
}

}  // namespace stereoscope
