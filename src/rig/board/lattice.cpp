#include "rig/board/lattice.hpp"

#include <algorithm>
#include <cmath>
#include <deque>
#include <opencv2/imgproc.hpp>

#include "base/statistics.hpp"

namespace stereoscope {
namespace {

constexpr std::size_t most_lattice_points = 12'000;

/// A tag's side, where tags are 2 apart.
double tag_side(const Board& board) { return 2 * board.marker / board.spacing.width; }

cv::Point2d place_of(const Board& board, cv::Point index) {
  if (board.kind != BoardKind::aprilgrid) return index;
  const auto along = [&](int i) { return i % 2 == 0 ? i : i - 1 + tag_side(board); };
  return {along(index.x), along(index.y)};
}

/// `reach` is in squares.
PointWindow window_of(const Board& board, double reach) {
  if (board.kind == BoardKind::circles) return {.dot = true};
  if (board.kind == BoardKind::chess) return {.reach = reach, .width = std::min(reach, 0.5)};
  if (board.kind == BoardKind::aprilgrid) {
    // The small square sets the reach, and the tag's black border the width.
    const double gap = 2 - tag_side(board);
    return {.reach = 0.75 * gap, .width = std::min(0.75 * gap, 0.15 * tag_side(board))};
  }
  // The two markers beside a corner have the same black border, so a part of that is symmetric too.
  const double side = board.marker / board.spacing.width;
  const double margin = (1 - side) / 2;
  const double width = margin + 0.3 * side / (board.dictionary.bits + 2);
  return {.reach = reach, .width = width, .white = margin};
}

bool is_convincing(const RefinedPoint& point) {
  return std::abs(point.likeness) > 0.5 && point.asymmetry < 0.4;
}

class LatticeGrower {
 public:
  LatticeGrower(const Board& board, const cv::Mat& grey)
      : board_(board), grey_(grey), window_(window_of(board, 0.45)) {}

  Lattice grow(const LatticePixels& seed) {
    std::vector<Anchor> rough;
    for (const auto& [index, pixel] : seed) rough.push_back({place_of(board_, index), pixel});
    for (const auto& [index, pixel] : seed) try_point(index, rough);
    // A point that fails is tried again when another of its neighbours is found.
    for (; !waiting_.empty() && found_.size() < most_lattice_points; waiting_.pop_front())
      try_point(waiting_.front(), found_);
    lattice_.blur = median(blurs_);
    return lattice_;
  }

 private:
  void try_point(cv::Point index, const std::vector<Anchor>& guides) {
    if (lattice_.pixels.contains(index)) return;
    const cv::Point2d place = place_of(board_, index);
    const std::optional<LocalWarp> warp = fit_local_warp(guides, place);
    if (!warp) return;
    const double width = window_.width * warp->least_scale();
    if (width < 1.5) return;
    const auto point = refine_point(grey_, *warp, window_, std::max(0.7, 0.2 * width));
    if (!point || !is_convincing(*point)) return;
    // Noise in the white margin can look like a faint dot.
    if (window_.dot && point->contrast < 0.25 * contrast_beside_[{index.x, index.y}]) return;
    const cv::Vec2d miss = warp->slope.inv() * cv::Vec2d(point->pixel - warp->pixel);
    if (cv::norm(miss) > 0.7 * window_.reach) return;
    const bool inverted = !window_.dot && (index.x + index.y) % 2 != 0;
    const bool dark_start = (point->likeness > 0) != inverted;
    if (found_.empty()) lattice_.dark_start = dark_start;
    if (dark_start != lattice_.dark_start) return;

    lattice_.pixels[index] = point->pixel;
    found_.push_back({place, point->pixel});
    blurs_.push_back(point->blur);
    for (const cv::Point step : {cv::Point(1, 0), {0, 1}, {-1, 0}, {0, -1}}) {
      waiting_.push_back(index + step);
      double& beside = contrast_beside_[{index.x + step.x, index.y + step.y}];
      beside = std::max(beside, point->contrast);
    }
  }

  const Board& board_;
  const cv::Mat& grey_;
  PointWindow window_;
  Lattice lattice_;
  std::vector<Anchor> found_;
  std::vector<double> blurs_;
  std::map<std::pair<int, int>, double> contrast_beside_;  ///< The highest of a place's neighbours.
  std::deque<cv::Point> waiting_;
};

}  // namespace

Lattice grow_lattice(const Board& board, const cv::Mat& grey, const LatticePixels& seed) {
  return LatticeGrower(board, grey).grow(seed);
}

cv::Rect bounds_of(const LatticePixels& pixels) {
  cv::Rect bounds;
  for (const auto& [index, pixel] : pixels) bounds |= cv::Rect(index, cv::Size(1, 1));
  return bounds;
}

Sighting measure_points(const Board& board, const cv::Mat& grey,
                        const std::map<int, cv::Point2d>& by_id, double blur) {
  const cv::Size grid = board.grid();
  const auto index_of = [&](int id) { return cv::Point(id % grid.width, id / grid.width); };
  const auto place = [&](int id) {
    return board.asymmetric ? board.point(id) / (std::sqrt(2) * board.spacing.width)
                            : place_of(board, index_of(id));
  };
  std::vector<Anchor> anchors;
  for (const auto& [id, pixel] : by_id) anchors.push_back({place(id), pixel});

  Sighting sighting;
  std::vector<double> blurs;
  for (const auto& [id, pixel] : by_id) {
    std::optional<LocalWarp> warp = fit_local_warp(anchors, place(id));
    if (!warp) continue;
    warp->pixel = pixel;
    // The outer squares are often cut short.
    const bool inner = cv::Rect(1, 1, grid.width - 2, grid.height - 2).contains(index_of(id));
    const PointWindow window = window_of(board, inner ? 0.7 : 0.5);
    const auto point = refine_point(grey, *warp, window, std::max(0.8, 0.5 * blur));
    if (!point || !is_convincing(*point)) continue;
    sighting.ids.push_back(id);
    sighting.pixels.push_back(point->pixel);
    blurs.push_back(point->blur);
  }
  sighting.blur = median(blurs);
  return sighting;
}

}  // namespace stereoscope
