#include "rig/calibrate/view_choice.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/vectors.hpp"

namespace stereoscope::fit {
namespace {

constexpr double unrelated = std::numeric_limits<double>::infinity();

/// A pose needs several points, and not all but one or two of them in a line.
bool fixes_a_pose(const Board& board, const Sighting& sighting) {
  constexpr std::size_t least_points = 6;
  if (sighting.ids.size() < least_points) return false;
  cv::Vec2d sum;
  cv::Matx22d squares;
  for (const int id : sighting.ids) {
    const cv::Point2d point = board.point(id);
    const cv::Vec2d place(point.x / board.spacing.width, point.y / board.spacing.height);
    sum += place;
    squares += place * place.t();
  }
  const auto count = static_cast<double>(sighting.ids.size());
  const cv::Matx22d spread = (squares - sum * sum.t() * (1 / count)) * (1 / count);
  return cv::determinant(spread) > 0.05 * cv::trace(spread);
}

/// How far some of the corners that both have lie apart, in pixels.
double movement(const Sighting& a, const Sighting& b) {
  constexpr std::size_t samples = 12;
  double sum = 0;
  int count = 0;
  for (std::size_t i = 0; i < a.ids.size(); i += 1 + a.ids.size() / samples) {
    const auto same = std::ranges::lower_bound(b.ids, a.ids[i]);
    if (same == b.ids.end() || *same != a.ids[i]) continue;
    sum += cv::norm(a.pixels[i] - b.pixels[same - b.ids.begin()]);
    ++count;
  }
  return count > 0 ? sum / count : unrelated;
}

/// In the eye where it is largest, as a share of the frame's diagonal.
double difference(const BoardView& a, const BoardView& b, const std::vector<Size>& frames) {
  double most = -1;
  for (std::size_t eye = 0; eye < frames.size(); ++eye) {
    if (!a.eyes.at(eye) || !b.eyes.at(eye)) continue;
    most = std::max(most, movement(*a.eyes.at(eye), *b.eyes.at(eye)) /
                              std::hypot(frames[eye].width, frames[eye].height));
  }
  return most < 0 ? unrelated : most;
}

/// The lower the better: both eyes first, then the sharpest.
std::pair<int, double> rank_of(const BoardView& view) {
  std::pair<int, double> rank;
  for (const std::optional<Sighting>& sighting : view.eyes) {
    if (sighting) rank = {rank.first - 1, std::max(rank.second, sighting->blur)};
  }
  return rank;
}

void drop_unusable(const FitRequest& request, std::vector<BoardView>& views,
                   std::vector<DroppedView>& dropped) {
  for (BoardView& view : views) {
    std::vector<std::size_t> blind;
    for (std::size_t eye = 0; eye < max_eyes; ++eye) {
      std::optional<Sighting>& sighting = view.eyes.at(eye);
      const bool exists = eye < request.frames.size();
      if (exists && sighting && fixes_a_pose(request.board, *sighting)) continue;
      sighting.reset();
      if (exists) blind.push_back(eye);
    }
    if (blind.empty()) continue;
    dropped.push_back(
        {view.index, blind.size() < request.frames.size() ? std::optional(blind[0]) : std::nullopt,
         DropReason::no_board});
  }
  std::erase_if(views, [](const BoardView& view) { return rank_of(view).first == 0; });
}

/// Each next view is the one that is least like those before it.
void keep_most_varied(const FitRequest& request, std::vector<BoardView>& views,
                      std::vector<DroppedView>& dropped) {
  if (views.size() <= most_views) return;
  // Views of one eye must not crowd out the pairs.
  const auto worth = [&](const BoardView& view) { return rank_of(view).first == -1 ? 0.5 : 1; };
  std::vector<double> novelty = transformed(views, worth);
  for (std::size_t next = 0; next < most_views; ++next) {
    const auto best =
        std::max_element(novelty.begin() + static_cast<std::ptrdiff_t>(next), novelty.end());
    std::swap(views[next], views[best - novelty.begin()]);
    std::swap(novelty[next], *best);
    for (std::size_t i = next + 1; i < views.size(); ++i) {
      novelty[i] =
          std::min(novelty[i], worth(views[i]) * difference(views[i], views[next], request.frames));
    }
  }
  for (std::size_t i = most_views; i < views.size(); ++i)
    dropped.push_back({views[i].index, std::nullopt, DropReason::surplus});
  views.resize(most_views);
}

}  // namespace

std::vector<BoardView> choose_views(const FitRequest& request, std::vector<BoardView> views,
                                    std::vector<DroppedView>& dropped) {
  drop_unusable(request, views, dropped);
  // A repeated view has the same errors again, and would make the fit seem surer than it is.
  constexpr double least_difference = 0.01;
  std::ranges::stable_sort(views, {}, rank_of);
  std::vector<BoardView> chosen;
  for (BoardView& view : views) {
    if (std::ranges::any_of(chosen, [&](const BoardView& other) {
          return difference(view, other, request.frames) < least_difference;
        })) {
      dropped.push_back({view.index, std::nullopt, DropReason::repeated});
    } else {
      chosen.push_back(std::move(view));
    }
  }
  keep_most_varied(request, chosen, dropped);
  std::ranges::sort(chosen, {}, &BoardView::index);
  return chosen;
}

}  // namespace stereoscope::fit
