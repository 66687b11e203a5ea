#include <algorithm>
#include <functional>
#include <opencv2/imgproc.hpp>
#include <set>

#include "rig/board/dictionaries.hpp"
#include "rig/board/finders.hpp"
#include "rig/board/lattice.hpp"
#include "rig/board/markers.hpp"
#include "rig/board/search_copies.hpp"

// A "cell" is a square or a tag, and has the index of the lattice point at its top left.
namespace stereoscope {
namespace {

constexpr std::size_t least_marked_points = 8;
const std::array<cv::Point, 4> cell_corners{{{0, 0}, {1, 0}, {1, 1}, {0, 1}}};

/// A connected part of a board, and the ids of the markers that were read in its cells.
struct MarkedLattice {
  Lattice lattice;
  std::map<cv::Point, int, RowByRow> ids;
};

LatticePixels seed_round(const Marker& marker, const Board& board) {
  const double margin =
      board.kind == BoardKind::charuco ? (1 - board.marker / board.spacing.width) / 2 : 0;
  std::vector<cv::Point2f> in_cell;
  for (const cv::Point corner : cell_corners)
    in_cell.emplace_back(cv::Point2d(corner) * (1 - 2 * margin) + cv::Point2d(margin, margin));
  const cv::Matx33d to_picture = cv::getPerspectiveTransform(
      in_cell, std::vector<cv::Point2f>(marker.corners.begin(), marker.corners.end()));
  LatticePixels seed;
  for (const cv::Point corner : cell_corners) {
    const cv::Vec3d pixel = to_picture * cv::Vec3d(corner.x, corner.y, 1);
    seed[corner] = cv::Point2d(pixel[0], pixel[1]) / pixel[2];
  }
  return seed;
}

std::optional<cv::Point> cell_with(const Marker& marker, const LatticePixels& pixels) {
  const auto& corners = marker.corners;
  const cv::Point2d middle = (corners[0] + corners[1] + corners[2] + corners[3]) / 4;
  const double tolerance =
      0.2 * std::min(cv::norm(corners[1] - corners[0]), cv::norm(corners[2] - corners[1]));
  // By the ends of one diagonal or the other, so that a missing corner does not matter.
  for (const auto& [index, pixel] : pixels) {
    for (const int across : {1, -1}) {
      const auto opposite = pixels.find(index + cv::Point(across, 1));
      if (opposite != pixels.end() && cv::norm((pixel + opposite->second) / 2 - middle) < tolerance)
        return index + cv::Point(std::min(across, 0), 0);
    }
  }
  return std::nullopt;
}

/// Grows a lattice from the largest marker, then from the largest that is outside it, and so on.
std::vector<MarkedLattice> marked_lattices(const Board& board, const cv::Mat& grey,
                                           const SearchCopy& copy, bool lifted) {
  const cv::Mat picture = copy.picture(lifted, true);
  std::vector<Marker> markers = board.kind == BoardKind::charuco
                                    ? detect_aruco_markers(board.dictionary, picture)
                                    : detect_april_tags(picture);
  for (Marker& marker : markers) {
    for (cv::Point2d& corner : marker.corners) corner = copy.to_original(corner);
  }
  std::ranges::sort(markers, {}, [](const Marker& marker) {
    return (marker.corners[2] - marker.corners[0]).cross(marker.corners[3] - marker.corners[1]);
  });
  std::vector<MarkedLattice> parts;
  std::vector<cv::Point2d> covered;
  for (int tries = 0; tries < 30 && !markers.empty(); ++tries) {
    const LatticePixels seed = seed_round(markers.back(), board);
    const double near = 0.3 * cv::norm(seed.at({1, 1}) - seed.at({0, 0}));
    // A marker at the edge of a lattice has no cell in it, and would only grow it again.
    const bool known = std::ranges::any_of(seed, [&](const auto& corner) {
      return std::ranges::any_of(
          covered, [&](cv::Point2d pixel) { return cv::norm(pixel - corner.second) < near; });
    });
    MarkedLattice part{known ? Lattice() : grow_lattice(board, grey, seed)};
    if (part.lattice.pixels.size() < least_marked_points) {
      markers.pop_back();
      continue;
    }
    std::erase_if(markers, [&](const Marker& marker) {
      const std::optional<cv::Point> cell = cell_with(marker, part.lattice.pixels);
      if (cell) part.ids[*cell] = marker.id;
      return cell.has_value();
    });
    for (const auto& [index, pixel] : part.lattice.pixels) covered.push_back(pixel);
    parts.push_back(std::move(part));
  }
  return parts;
}

cv::Point quarter_turns(cv::Point point, int turns) {
  for (int i = 0; i < turns; ++i) point = {-point.y, point.x};
  return point;
}

/// Where a lattice lies on a board.
struct Placing {
  int votes = 0;  ///< The markers that are where they should be.
  LatticePixels pixels;
};

/// The placing that most markers agree on. Prints differ in how each marker is turned, so only
/// their cells count. A marker that was misread is outvoted.
Placing place_on(const Board& print, const MarkedLattice& part) {
  std::map<std::array<int, 3>, std::vector<cv::Point>> voters;
  for (int turns = 0; turns < 4; ++turns) {
    for (const auto& [cell, id] : part.ids) {
      const cv::Rect turned(quarter_turns(cell, turns),
                            quarter_turns(cell + cv::Point(1, 1), turns));
      const cv::Point shift = print.marker_cell(id) - turned.tl();
      voters[{turns, shift.x, shift.y}].push_back(cell);
    }
  }
  if (voters.empty()) return {};
  const auto most =
      std::ranges::max_element(voters, {}, [](const auto& entry) { return entry.second.size(); });
  const std::array<int, 3> choice = most->first;
  const std::vector<cv::Point>& cells = most->second;
  // Markers in one line fit boards of many widths.
  const bool spread = std::ranges::any_of(cells, [&](cv::Point cell) {
    return (cell - cells.front()).cross(cells.back() - cells.front()) != 0;
  });
  if (!spread || 10 * cells.size() < 6 * part.ids.size()) return {};
  Placing placing{static_cast<int>(cells.size())};
  for (const auto& [index, pixel] : part.lattice.pixels)
    placing.pixels[quarter_turns(index, choice[0]) + cv::Point(choice[1], choice[2])] = pixel;
  return placing;
}

/// With an odd count of columns, ChArUco's other print is this one moved by a square. A part of it
/// cannot be told from a part of this one, so it is always numbered as this one.
bool other_print_is_shifted(const Board& board) {
  return board.kind == BoardKind::charuco && board.columns % 2 == 1 && board.rows % 2 == 0;
}

Placing place_on_either_print(Board board, const MarkedLattice& part) {
  Placing stated = place_on(board, part);
  if (other_print_is_shifted(board)) return stated;
  board.other_print = !board.other_print;
  Placing other = place_on(board, part);
  return other.votes > stated.votes ? other : stated;
}

/// By id. Nothing if the lattice goes on beyond the board.
std::map<int, cv::Point2d> points_on(const Board& board, const Placing& placing) {
  const cv::Rect grid({}, board.grid());
  const int spare = other_print_is_shifted(board) ? 1 : 0;
  const cv::Rect allowed(-spare, 0, grid.width + 2 * spare, grid.height);
  std::map<int, cv::Point2d> by_id;
  int beyond = 0;
  for (const auto& [index, pixel] : placing.pixels) {
    if (grid.contains(index)) by_id[index.y * grid.width + index.x] = pixel;
    if (!allowed.contains(index)) ++beyond;
  }
  if (beyond > 2) by_id.clear();
  return by_id;
}

/// The board, of any counts, that best explains this lattice, and its votes.
std::pair<int, Board> count_from(const Board& stated, const MarkedLattice& part) {
  std::pair<int, Board> best{0, stated};
  const bool tags = stated.kind == BoardKind::aprilgrid;
  for (int columns = 2; columns <= most_board_count; ++columns) {
    // The rows are counted from marker 0, which is at the top of this print.
    Board board = stated;
    board.columns = columns;
    board.rows = most_board_count;
    for (const bool other : {false, true}) {
      board.other_print = other;
      const Placing placing = place_on(board, part);
      if (placing.votes <= best.first) continue;
      const cv::Rect bounds = bounds_of(placing.pixels);
      best = {placing.votes, board};
      best.second.other_print = stated.other_print;
      best.second.rows = !tags   ? bounds.br().y + 1
                         : other ? (bounds.br().y + 1) / 2
                                 : most_board_count - bounds.y / 2;
    }
  }
  return best;
}

/// The stated dictionary if it is of this one's family and large enough, or else the smallest such.
MarkerDictionary fitting_dictionary(const Board& board, const MarkerDictionary& stated) {
  const auto fits = [&](const MarkerDictionary& one) {
    return one.name.substr(0, 4) == board.dictionary.name.substr(0, 4) &&
           one.bits == board.dictionary.bits && one.markers >= board.marker_count();
  };
  if (board.dictionary.name.starts_with('a')) return board.dictionary;
  if (fits(stated)) return stated;
  const auto* found = std::ranges::find_if(marker_dictionaries, fits);
  return found == marker_dictionaries.end() ? board.dictionary : *found;
}

}  // namespace

std::optional<Sighting> find_marked_board(const Board& board, const cv::Mat& grey) {
  for (const SearchCopy& copy : search_copies(grey, {0.1, 0.31, 1.1})) {
    for (const bool lifted : {false, true}) {
      std::map<int, cv::Point2d> by_id;
      double blur = 0;
      for (const MarkedLattice& part : marked_lattices(board, grey, copy, lifted)) {
        if (by_id.empty()) blur = part.lattice.blur;
        by_id.merge(points_on(board, place_on_either_print(board, part)));
      }
      Sighting sighting = measure_points(board, grey, by_id, blur);
      if (sighting.ids.size() >= least_marked_points) return sighting;
    }
  }
  return std::nullopt;
}

std::optional<Board> count_marked_board(const Board& stated, const cv::Mat& grey) {
  const bool tags = stated.kind == BoardKind::aprilgrid;
  std::pair<int, Board> best{3, stated};
  for (const SearchCopy& copy : search_copies(grey, {0.31, 1.1})) {
    for (const MarkerDictionary& dictionary : marker_dictionaries) {
      // The largest of a family reads the others' markers too.
      const bool largest = dictionary.markers == 1000 || dictionary.name.starts_with('a');
      if (tags ? dictionary != april_tags : !largest) continue;
      Board board = stated;
      board.dictionary = dictionary;
      for (const MarkedLattice& part : marked_lattices(board, grey, copy, tags)) {
        const std::pair<int, Board> counted = count_from(board, part);
        if (counted.first > best.first) best = counted;
      }
    }
  }
  if (best.first == 3) return std::nullopt;
  best.second.dictionary = fitting_dictionary(best.second, stated.dictionary);
  return best.second;
}

}  // namespace stereoscope
