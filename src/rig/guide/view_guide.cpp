#include "rig/guide/view_guide.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace stereoscope {
namespace {

constexpr Duration still_time = std::chrono::milliseconds(400);
constexpr double still_share = 0.004;  // Of the frame's diagonal: a steady hand's tremor.
constexpr double wanted_pairs = 20;
constexpr double wanted_tilt_deg = 20;
/// A round fisheye picture has no corners, and a small room no distance. So a goal is dropped after
/// so many views that miss it, or after trying so long with no view at all.
constexpr std::size_t most_views_for_a_goal = 6;
constexpr Duration longest_try = std::chrono::seconds(20);

int covered_in(const Coverage& coverage, cv::Rect cells) {
  int count = 0;
  for (int y = cells.y; y < cells.br().y; ++y) {
    for (int x = cells.x; x < cells.br().x; ++x) count += coverage[y * coverage_side + x] ? 1 : 0;
  }
  return count;
}

}  // namespace

ViewGuide::Summary ViewGuide::summarise(const BoardView& view) const {
  Summary summary;
  std::size_t seeing = 0;
  for (std::size_t eye = 0; eye < request_.frames.size(); ++eye) {
    if (!view.eyes.at(eye)) continue;
    ++seeing;
    const auto cell = [](double position, int length) {
      return std::clamp(static_cast<int>(coverage_side * position / length), 0, coverage_side - 1);
    };
    const Size frame = request_.frames[eye];
    for (const cv::Point2d pixel : view.eyes.at(eye)->pixels)
      summary.cells.at(eye).set(cell(pixel.y, frame.height) * coverage_side +
                                cell(pixel.x, frame.width));
  }
  if (seeing == request_.frames.size())
    summary.aspect = aspect_of(request_.board, *view.eyes[0], request_.frames[0]);
  return summary;
}

bool ViewGuide::adds_something(const Summary& view) const {
  for (std::size_t eye = 0; eye < request_.frames.size(); ++eye) {
    if ((view.cells.at(eye) & ~coverage(eye)).count() >= 2) return true;
  }
  return view.aspect && std::ranges::none_of(summaries_, [&](const Summary& taken) {
           return taken.aspect && aspect_difference(*taken.aspect, *view.aspect) < 1;
         });
}

bool ViewGuide::has_moved(const BoardView& view) const {
  for (std::size_t eye = 0; eye < request_.frames.size(); ++eye) {
    const std::optional<Sighting>& before = resting_.eyes.at(eye);
    const std::optional<Sighting>& now = view.eyes.at(eye);
    const double limit =
        still_share * std::hypot(request_.frames[eye].width, request_.frames[eye].height);
    if (before.has_value() != now.has_value() || (now && distance_moved(*before, *now) > limit))
      return true;
  }
  return false;
}

bool ViewGuide::watch(const BoardView& view, Duration time) {
  slow_ = !has_moved(view) && time >= resting_since_;
  if (!slow_) {
    resting_ = view;
    resting_since_ = time;
    must_move_ = false;
  }
  watched_ = view.eyes[0] || view.eyes[1] ? std::optional(summarise(view)) : std::nullopt;
  // A board that someone has put down is not a try.
  const Duration passed = time - std::exchange(watched_at_, time);
  if (watched_ && time - resting_since_ < 5 * still_time)
    tried_for_ += std::clamp<Duration>(passed, {}, std::chrono::seconds(2));
  if (tried_for_ > longest_try) {
    tried_for_ = {};
    if (const std::optional<std::size_t> goal = next_goal()) given_up_.insert(*goal);
  }
  return watched_ && !must_move_ && time - resting_since_ >= still_time &&
         adds_something(*watched_);
}

void ViewGuide::take(const BoardView& view) {
  Summary summary = summarise(view);
  summary.goal = next_goal();
  summaries_.push_back(summary);
  views_.push_back(view);
  tried_for_ = {};
}

void ViewGuide::undo() {
  summaries_.pop_back();
  views_.pop_back();
  must_move_ = true;
}

Coverage ViewGuide::coverage(std::size_t eye) const {
  Coverage all;
  for (const Summary& summary : summaries_) all |= summary.cells.at(eye);
  return all;
}

std::vector<ViewGuide::Goal> ViewGuide::place_goals() const {
  // Round the frame, so that the board has no long way to go.
  const std::array<std::pair<cv::Point, std::string_view>, 9> parts{{{{1, 1}, "middle"},
                                                                     {{0, 0}, "upper left"},
                                                                     {{0, 1}, "left"},
                                                                     {{0, 2}, "lower left"},
                                                                     {{1, 2}, "bottom"},
                                                                     {{2, 2}, "lower right"},
                                                                     {{2, 1}, "right"},
                                                                     {{2, 0}, "upper right"},
                                                                     {{1, 0}, "top"}}};
  std::vector<Goal> all;
  for (const auto& [part, name] : parts) {
    const cv::Rect cells(part * 3, cv::Size(3, 3));
    for (std::size_t eye = 0; eye < request_.frames.size(); ++eye) {
      const std::string picture =
          request_.frames.size() == max_eyes ? fmt::format("{} picture", eye_name(eye)) : "picture";
      all.push_back({{fmt::format("Move the board to the {} of the {}", name, picture), eye, cells},
                     covered_in(coverage(eye), cells) / 5.0});
    }
  }
  return all;
}

std::vector<ViewGuide::Goal> ViewGuide::goals() const {
  std::vector<BoardAspect> aspects;
  for (const Summary& summary : summaries_) {
    if (summary.aspect) aspects.push_back(*summary.aspect);
  }
  std::vector<Goal> all = place_goals();
  for (const auto& [side, name] : {std::pair{cv::Point2d(-1, 0), "left"},
                                   {{1, 0}, "right"},
                                   {{0, -1}, "top"},
                                   {{0, 1}, "bottom"}}) {
    const auto count =
        std::ranges::count_if(aspects, [&, towards = side](const BoardAspect& aspect) {
          return aspect.tilt.dot(towards) > wanted_tilt_deg;
        });
    all.push_back({{fmt::format("Tilt the edge at the picture's {} away from the camera", name)},
                   static_cast<double>(count) / 2});
  }
  double area = 0;
  double depth_range = 0;
  for (const BoardAspect& aspect : aspects) {
    area = std::max(area, aspect.area);
    for (const BoardAspect& other : aspects)
      depth_range = std::max(depth_range, aspect.scale - other.scale);
  }
  all.push_back({{"Bring the board closer"}, area / 0.12});
  all.push_back({{"Hold the board farther away"}, depth_range / std::log(1.6)});
  all.push_back({{request_.frames.size() == max_eyes
                      ? "Show both eyes the board in a new place or at a new angle"
                      : "Show the board in a new place or at a new angle"},
                 static_cast<double>(aspects.size()) / wanted_pairs});
  for (std::size_t goal = 0; goal < all.size(); ++goal) {
    const auto tries = std::ranges::count(summaries_, std::optional(goal), &Summary::goal);
    const bool is_count = goal + 1 == all.size();
    const bool missed = !is_count && std::cmp_greater_equal(tries, most_views_for_a_goal);
    if (missed || (given_up_.contains(goal) && (!is_count || all[goal].done > 0.5)))
      all[goal].done = 1;
  }
  return all;
}

std::optional<std::size_t> ViewGuide::next_goal() const {
  const std::vector<Goal> all = goals();
  const auto open = std::ranges::find_if(all, [](const Goal& goal) { return goal.done < 1; });
  return open == all.end() ? std::nullopt : std::optional<std::size_t>(open - all.begin());
}

Instruction ViewGuide::instruction() const {
  const std::optional<std::size_t> goal = next_goal();
  Instruction wanted =
      goal ? goals()[*goal].instruction : Instruction{"Add any view that you like"};
  if (!watched_) {
    wanted.text = request_.board.has_markers() ? "Show the board to the camera"
                                               : "Show the whole board to the camera";
  } else if (slow_ && !must_move_ && adds_something(*watched_)) {
    wanted.text = "Hold the board still";
  }
  return wanted;
}

double ViewGuide::progress() const {
  const std::vector<Goal> all = goals();
  double sum = 0;
  for (const Goal& goal : all) sum += std::min(goal.done, 1.0);
  // The last goal, the count, takes as long as all the others.
  return (sum / static_cast<double>(all.size()) + std::min(all.back().done, 1.0)) / 2;
}

}  // namespace stereoscope
