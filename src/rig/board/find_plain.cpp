#include <algorithm>
#include <cmath>
#include <functional>
#include <opencv2/calib3d.hpp>
#include <opencv2/features2d.hpp>
#include <opencv2/imgproc.hpp>

#include "rig/board/finders.hpp"
#include "rig/board/lattice.hpp"
#include "rig/board/search_copies.hpp"

namespace stereoscope {
namespace {

/// The share of its points that a board without markers must show.
constexpr double least_seen_share = 0.8;

/// Points that belong to something else, such as a tiled floor, with the room round each.
using RuledOut = std::vector<std::pair<cv::Point2d, double>>;

void rule_out(const LatticePixels& pixels, RuledOut& ruled_out) {
  for (const auto& [index, pixel] : pixels) {
    double nearest = INFINITY;
    for (const cv::Point step : {cv::Point(1, 0), {0, 1}, {-1, 0}, {0, -1}}) {
      const auto next = pixels.find(index + step);
      if (next != pixels.end()) nearest = std::min(nearest, cv::norm(next->second - pixel));
    }
    if (std::isfinite(nearest)) ruled_out.emplace_back(pixel, 0.4 * nearest);
  }
}

/// The 3 by 3 corners in the middle of any chessboard of at least that size.
std::optional<LatticePixels> chess_seed(const SearchCopy& copy, cv::Size least,
                                        const RuledOut& ruled_out) {
  cv::Mat picture = copy.picture(true);
  const double scale = 1.0 * picture.cols / copy.original.width;
  for (const auto& [pixel, room] : ruled_out)
    cv::circle(picture, pixel * scale, cvCeil(room * scale), 128, cv::FILLED);
  std::vector<cv::Point2f> corners;
  cv::Mat layout;
  cv::theRNG() = cv::RNG();  // It draws lots, and a picture must always give the same points.
  if (!cv::findChessboardCornersSB(picture, least, corners, cv::CALIB_CB_LARGER, layout) ||
      layout.total() != corners.size())
    return std::nullopt;
  const auto at = [&](int x, int y) {
    return copy.to_original(corners[(layout.rows / 2 + y) * layout.cols + layout.cols / 2 + x]);
  };
  const int handedness = (at(1, 0) - at(0, 0)).cross(at(0, 1) - at(0, 0)) > 0 ? 1 : -1;
  LatticePixels seed;
  for (int i = 0; i < 9; ++i) seed[{i % 3, i / 3}] = at((i % 3 - 1) * handedness, i / 3 - 1);
  return seed;
}

/// The 3 by 3 dots round `middle`, if they are there. Their rows may be the board's diagonals.
std::optional<LatticePixels> dots_round(const cv::KeyPoint& middle,
                                        const std::vector<cv::KeyPoint>& blobs,
                                        const SearchCopy& copy) {
  std::vector<cv::Point2f> steps;
  for (const cv::KeyPoint& blob : blobs) {
    if (blob.size < 1.5 * middle.size && middle.size < 1.5 * blob.size)
      steps.push_back(blob.pt - middle.pt);
  }
  if (steps.size() < 9) return std::nullopt;
  const auto length = [](cv::Point2f step) { return cv::norm(step); };
  const auto nearest = steps.begin() + std::min<std::ptrdiff_t>(std::ssize(steps), 20);
  std::ranges::partial_sort(steps, nearest, {}, length);
  steps.erase(nearest, steps.end());
  const cv::Point2f across = steps[1];
  const auto down = std::ranges::find_if(steps, [&](cv::Point2f step) {
    return across.cross(step) > 0.5 * length(across) * length(step);
  });
  if (down == steps.end()) return std::nullopt;
  LatticePixels seed;
  for (int i = 0; i < 9; ++i) {
    const cv::Point index(i % 3 - 1, i / 3 - 1);
    const auto miss = [&](cv::Point2f step) {
      return length(step - index.x * across - index.y * *down);
    };
    const cv::Point2f step = std::ranges::min(steps, {}, miss);
    if (miss(step) > 0.3 * length(across)) return std::nullopt;
    seed[index] = copy.to_original(middle.pt + step);
  }
  return seed;
}

std::optional<LatticePixels> dot_seed(const SearchCopy& copy, const RuledOut& ruled_out) {
  cv::SimpleBlobDetector::Params wanted;
  wanted.minThreshold = 50;
  wanted.maxThreshold = 240;
  wanted.thresholdStep = 20;
  wanted.minDistBetweenBlobs = 3;
  wanted.minArea = 12;
  wanted.minConvexity = 0.85F;
  wanted.filterByColor = false;
  std::vector<cv::KeyPoint> blobs;
  cv::SimpleBlobDetector::create(wanted)->detect(copy.picture(true), blobs);
  std::erase_if(blobs, [&](const cv::KeyPoint& blob) {
    return std::ranges::any_of(ruled_out, [&](const auto& point) {
      return cv::norm(copy.to_original(blob.pt) - point.first) < point.second;
    });
  });
  for (const cv::KeyPoint& blob : blobs) {
    if (auto seed = dots_round(blob, blobs, copy)) return seed;
  }
  return std::nullopt;
}

/// Drops a point that is alone in its row or column: something beside the board.
void drop_strays(LatticePixels& pixels) {
  std::map<int, int> in_column;
  std::map<int, int> in_row;
  for (const auto& [index, pixel] : pixels) {
    ++in_column[index.x];
    ++in_row[index.y];
  }
  std::erase_if(pixels, [&](const auto& point) {
    return in_column[point.first.x] == 1 || in_row[point.first.y] == 1;
  });
}

/// Asking for any 3 by 3 corners finds the most, but some of what it finds is false. So the second
/// try asks for the whole board first.
std::optional<LatticePixels> next_seed(const Board& board, const SearchCopy& copy, int tries,
                                       const RuledOut& too_large, const RuledOut& ruled_out) {
  if (board.kind != BoardKind::chess) return dot_seed(copy, ruled_out);
  const auto whole = tries == 1 ? chess_seed(copy, board.grid(), too_large) : std::nullopt;
  return whole ? whole : chess_seed(copy, {3, 3}, ruled_out);
}

/// Gives each lattice in the picture to `accept`, the quickest to find first, until it says yes.
void search_lattices(const Board& board, const cv::Mat& grey,
                     const std::function<bool(const Lattice&)>& accept) {
  constexpr int most_tries = 3;
  RuledOut too_large;
  for (const SearchCopy& copy : search_copies(grey, {0.08, 0.31, 0.7})) {
    // Anything smaller may be the board, seeded badly in the copy before.
    RuledOut ruled_out = too_large;
    for (int tries = 0; tries < most_tries; ++tries) {
      const auto seed = next_seed(board, copy, tries, too_large, ruled_out);
      if (!seed) break;
      Lattice lattice = grow_lattice(board, grey, *seed);
      rule_out(lattice.pixels.size() < seed->size() ? *seed : lattice.pixels, ruled_out);
      if (board.kind == BoardKind::chess) drop_strays(lattice.pixels);
      if (lattice.pixels.size() >= 9 && accept(lattice)) return;
      if (std::ssize(lattice.pixels) > board.grid().area()) rule_out(lattice.pixels, too_large);
    }
  }
}

/// A lattice with its axes turned to be a board's.
struct Numbering {
  cv::Size counts;
  std::map<int, cv::Point2d> by_id;
  bool dark_start = false;  ///< A chessboard's top-left square is dark.
  double upright = 0;       ///< The cosine from the picture's rows to the board's.
};

/// `axes` give a point's place on the board, in spacings.
std::optional<Numbering> number_along(const Lattice& lattice, const cv::Matx<int, 2, 2>& axes,
                                      bool asymmetric) {
  LatticePixels turned;
  for (const auto& [index, pixel] : lattice.pixels)
    turned[cv::Point(axes * cv::Vec2i(index))] = pixel;
  const cv::Rect bounds = bounds_of(turned);
  const int step = asymmetric ? 2 : 1;
  if (bounds.width % step != 0) return std::nullopt;
  Numbering numbering{{bounds.width / step, bounds.height}};
  if (static_cast<double>(turned.size()) < least_seen_share * numbering.counts.area())
    return std::nullopt;
  cv::Point2d along_rows;
  for (const auto& [index, pixel] : turned) {
    const cv::Point place = index - bounds.tl();
    if ((place.x + place.y) % step != 0) return std::nullopt;
    numbering.by_id[place.y * numbering.counts.width + place.x / step] = pixel;
    const auto next = turned.find(index + cv::Point(step, 0));
    if (next != turned.end()) along_rows += next->second - pixel;
  }
  numbering.upright = along_rows.x / (cv::norm(along_rows) + 1e-9);
  // A quarter turn exchanges a corner's dark and light, and so does each step.
  numbering.dark_start = lattice.dark_start == ((bounds.x + bounds.y + axes(0, 1)) % 2 == 0);
  return numbering;
}

/// Every way in which the lattice nearly fills a board.
std::vector<Numbering> numberings_of(const Lattice& lattice, BoardKind kind, bool asymmetric) {
  std::vector<Numbering> numberings;
  for (int code = 0; code < 5 * 5 * 5 * 5; ++code) {
    const cv::Matx<int, 2, 2> axes(code % 5 - 2, code / 5 % 5 - 2, code / 25 % 5 - 2,
                                   code / 125 - 2);
    const bool is_turn = axes(0, 0) == axes(1, 1) && axes(0, 1) == -axes(1, 0);
    if (axes(0, 0) * axes(1, 1) - axes(0, 1) * axes(1, 0) != (asymmetric ? 2 : 1) ||
        (kind == BoardKind::chess && !is_turn))
      continue;
    if (auto numbering = number_along(lattice, axes, asymmetric))
      numberings.push_back(std::move(*numbering));
  }
  return numberings;
}

}  // namespace

std::optional<Sighting> find_plain_board(const Board& board, const cv::Mat& grey) {
  std::optional<Sighting> found;
  search_lattices(board, grey, [&](const Lattice& lattice) {
    std::vector<Numbering> numberings = numberings_of(lattice, board.kind, board.asymmetric);
    std::erase_if(numberings, [&](const Numbering& one) { return one.counts != board.grid(); });
    if (numberings.empty()) return false;
    const Numbering best = std::ranges::max(numberings, {}, [&](const Numbering& one) {
      return std::pair(board.kind == BoardKind::chess && one.dark_start, one.upright);
    });
    Sighting sighting = measure_points(board, grey, best.by_id, lattice.blur);
    if (static_cast<double>(sighting.ids.size()) >= least_seen_share * board.grid().area())
      found = std::move(sighting);
    return true;
  });
  return found;
}

std::optional<Board> count_plain_board(const Board& stated, const cv::Mat& grey) {
  std::optional<Board> seen;
  std::tuple<std::size_t, int, bool> best_rank{11, 0, false};
  search_lattices(stated, grey, [&](const Lattice& lattice) {
    for (const bool asymmetric : {false, true}) {
      for (const Numbering& one : numberings_of(lattice, stated.kind, asymmetric)) {
        if (asymmetric && stated.kind == BoardKind::chess) break;
        const bool same_way =
            (one.counts.width >= one.counts.height) == (stated.columns >= stated.rows);
        const std::tuple rank(one.by_id.size(), -one.counts.area(), same_way);
        if (rank <= best_rank || std::min(one.counts.width, one.counts.height) < 3) continue;
        best_rank = rank;
        seen = Board{stated.kind, one.counts.width, one.counts.height, stated.spacing};
        seen->asymmetric = asymmetric;
      }
    }
    return seen && 2 * seen->grid().area() > stated.grid().area();
  });
  return seen;
}

}  // namespace stereoscope
