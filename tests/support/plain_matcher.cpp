#include "support/plain_matcher.hpp"

#include <algorithm>
#include <bitset>
#include <cmath>
#include <limits>
#include <vector>

namespace stereoscope::test {
namespace {

using cv::Point;
using Costs = std::vector<int>;

std::vector<Point> points_of(cv::Size size) {
  std::vector<Point> points;
  for (int y = 0; y < size.height; ++y)
    for (int x = 0; x < size.width; ++x) points.emplace_back(x, y);
  return points;
}

class PlainEye {
 public:
  explicit PlainEye(const cv::Mat& rgba) : grey_(rgba.size()), colour_(rgba.size()) {
    cv::Mat4i pixels;
    rgba.convertTo(pixels, CV_32S);
    const int scale = rgba.depth() == CV_8U ? 1 : 256;
    for (const Point p : points_of(rgba.size())) {
      const cv::Vec4i& pixel = pixels(p);
      grey_(p) = (5 * pixel[0] + 8 * pixel[1] + 3 * pixel[2]) / scale;
      colour_(p) = {pixel[0] / scale, pixel[1] / scale, pixel[2] / scale};
    }
  }

  [[nodiscard]] bool has(Point p) const { return cv::Rect({}, grey_.size()).contains(p); }
  [[nodiscard]] int grey(Point p, int right = 0, int down = 0) const {
    return grey_(std::clamp(p.y + down, 0, grey_.rows - 1),
                 std::clamp(p.x + right, 0, grey_.cols - 1));
  }
  [[nodiscard]] int change(Point one, Point other) const {
    const cv::Vec3i difference = colour_(one) - colour_(other);
    return std::max({std::abs(difference[0]), std::abs(difference[1]), std::abs(difference[2])});
  }

  /// Not within four pixels of a black run from an edge.
  [[nodiscard]] bool clear(Point p) const {
    if (!has(p)) return false;
    const std::array<std::pair<Point, Point>, 4> scans{{{{0, p.y}, {1, 0}},
                                                        {{grey_.cols - 1, p.y}, {-1, 0}},
                                                        {{p.x, 0}, {0, 1}},
                                                        {{p.x, grey_.rows - 1}, {0, -1}}}};
    return std::ranges::all_of(scans, [&](const auto& scan) {
      const auto [edge, step] = scan;
      int run = 0;
      while (has(edge + run * step) && grey_(edge + run * step) == 0) ++run;
      return run == 0 || (p - edge).dot(step) >= run + 4;
    });
  }

  struct Look {
    std::bitset<24> census;
    int gradient;
  };
  [[nodiscard]] Look look(Point p) const {
    static const std::array<Point, 12> offsets{{{1, -1},
                                                {2, -1},
                                                {1, -2},
                                                {2, -2},
                                                {1, 0},
                                                {2, 0},
                                                {3, 0},
                                                {3, 1},
                                                {1, 1},
                                                {2, 1},
                                                {1, 2},
                                                {2, 2}}};
    const int centre =
        (4 * grey(p) + grey(p, -1) + grey(p, 1) + grey(p, 0, -1) + grey(p, 0, 1)) / 8;
    Look look{};
    for (std::size_t k = 0; k < offsets.size(); ++k) {
      look.census[2 * k] = grey(p, -offsets.at(k).x, offsets.at(k).y) < centre;
      look.census[2 * k + 1] = grey(p, offsets.at(k).x, offsets.at(k).y) < centre;
    }
    int sobel = 0;
    for (const int y : {-1, 0, 0, 1}) sobel += grey(p, 1, y) - grey(p, -1, y);
    look.gradient = std::clamp(128 + cvFloor(sobel * 3 / 64.0 + 0.5), 0, 255);
    return look;
  }

  [[nodiscard]] int detail(Point p) const {
    if (!has(p)) return 0;
    int sum = 7 * (grey(p, -1) + 2 * grey(p) + grey(p, 1));
    for (int x = -3; x <= 3; ++x) sum -= 4 * grey(p, x);
    return cvFloor(sum / 64.0 + 0.5);
  }

 private:
  cv::Mat1i grey_;
  cv::Mat3i colour_;
};

class PlainMatcher {
 public:
  PlainMatcher(const cv::Mat& left, const cv::Mat& right, const MatchSetup& setup)
      : left_(left), right_(right), setup_(setup), size_(left.size()), points_(points_of(size_)) {
    choose(totals());
    check();
    fill();
    for (const Point p : points_) smooth(p);
    refine();
    remove_speckles();
  }

  [[nodiscard]] Matches finish() const {
    Matches matches{cv::Mat1f(size_), cv::Mat1b(size_)};
    for (const Point p : points_) {
      const Pixel& pixel = pixels_[index(p)];
      const bool border = setup_.warped && left_.grey(p) == 0 && !left_.clear(p);
      matches.disparity(p) = pixel.accepted || (setup_.fill && !border)
                                 ? pixel.refined + static_cast<float>(setup_.range.least)
                                 : std::numeric_limits<float>::infinity();
      matches.confidence(p) = static_cast<std::uint8_t>(pixel.accepted ? pixel.confidence : 0);
    }
    return matches;
  }

 private:
  struct Pixel {
    int whole = 0;
    int cost = 0;
    int lead = 0;
    bool accepted = false;
    int agreement = 0;
    int confidence = 0;
    float refined = 0;
    // In 32nds of a pixel.
    int fine = 0;
    int filled = 0;
    int smooth = 0;
  };
  using Volume = std::vector<Costs>;

  [[nodiscard]] std::size_t index(Point p) const { return p.y * size_.width + p.x; }
  Pixel& at(Point p) { return pixels_[index(p)]; }
  [[nodiscard]] Point partner(Point p, int d) const { return {p.x - setup_.range.least - d, p.y}; }

  [[nodiscard]] Volume own_costs() const {
    const PlainEye::Look no_left{0x555555, 255};
    const PlainEye::Look no_right{0xAAAAAA, 0};
    std::vector<PlainEye::Look> rights;
    for (const Point p : points_) rights.push_back(right_.clear(p) ? right_.look(p) : no_right);
    Volume volume;
    for (const Point p : points_) {
      const PlainEye::Look left = left_.clear(p) ? left_.look(p) : no_left;
      Costs& costs = volume.emplace_back();
      for (int d = 0; d < setup_.range.count; ++d) {
        const Point q = partner(p, d);
        const PlainEye::Look right = right_.has(q) ? rights[index(q)] : no_right;
        costs.push_back(static_cast<int>((left.census ^ right.census).count()) +
                        std::min(std::abs(left.gradient - right.gradient), 16));
      }
    }
    return volume;
  }

  [[nodiscard]] Volume path(Volume volume, Point way, int step, int jump, int jump_at_edge) const {
    std::vector<Point> order = points_;
    if (way.x + way.y < 0) std::ranges::reverse(order);
    for (const Point p : order) {
      if (!left_.has(p - way)) continue;
      const Costs& before = volume[index(p - way)];
      const int least = std::ranges::min(before);
      const int edge = std::min(left_.change(p, p - way), 20);
      for (std::size_t d = 0; d < before.size(); ++d) {
        int best = std::min(before[d], least + jump - (jump - jump_at_edge) * edge / 20);
        if (d > 0) best = std::min(best, before[d - 1] + step);
        if (d + 1 < before.size()) best = std::min(best, before[d + 1] + step);
        volume[index(p)][d] += best - least;
      }
    }
    return volume;
  }

  [[nodiscard]] Volume totals() const {
    const auto both_ways = [&](Volume volume, Point way, std::array<int, 3> penalties, auto join) {
      const Volume there = path(volume, way, penalties[0], penalties[1], penalties[2]);
      const Volume back = path(volume, -way, penalties[0], penalties[1], penalties[2]);
      for (std::size_t k = 0; k < volume.size(); ++k) {
        for (std::size_t d = 0; d < volume[k].size(); ++d)
          volume[k][d] = join(volume[k][d], there[k][d] + back[k][d]);
      }
      return volume;
    };
    const Volume columns = both_ways(own_costs(), {0, 1}, {12, 80, 18},
                                     [](int own, int paths) { return (2 * own + paths + 3) / 4; });
    return both_ways(columns, {1, 0}, {24, 76, 24}, [](int own, int paths) { return paths - own; });
  }

  void choose(const Volume& volume) {
    for (const Costs& costs : volume) {
      const int count = setup_.range.count;
      const auto best = static_cast<int>(std::ranges::min_element(costs) - costs.begin());
      int rival = 255;
      for (int d = 0; d < count; ++d)
        if (std::abs(d - best) > 1) rival = std::min(rival, costs[d]);
      int fraction = 0;
      if (best > 0 && best < count - 1) {
        const int rise = std::max(costs[best - 1], costs[best + 1]) - costs[best];
        fraction = std::min(16 * (costs[best - 1] - costs[best + 1]) / rise, 15);
      }
      pixels_.push_back({.whole = best,
                         .cost = costs[best],
                         .lead = rival - costs[best],
                         .fine = 32 * best + fraction});
    }
  }

  void check() {
    for (const Point p : points_)
      at(p).accepted = left_.clear(p) && right_.clear(partner(p, at(p).whole));
    std::vector<Pixel> checked = pixels_;
    for (const Point p : points_) {
      std::pair best(1000, 0);
      for (Point q(0, p.y); q.x < size_.width; ++q.x) {
        const int apart = std::abs(partner(q, at(q).whole).x - partner(p, at(p).whole).x);
        if (at(q).accepted && apart <= 1)
          best = std::min(best, std::pair(at(q).cost + 4 * apart, at(q).whole));
      }
      if (std::abs(best.second - at(p).whole) > 1 || at(p).lead < 12)
        checked[index(p)].accepted = false;
    }
    pixels_ = checked;
  }

  void remove_speckles() {
    std::vector<bool> seen(points_.size());
    for (const Point start : points_) {
      if (seen[index(start)] || !at(start).accepted) continue;
      seen[index(start)] = true;
      std::vector<Point> patch{start};
      for (std::size_t next = 0; next < patch.size(); ++next) {
        const Point p = patch[next];
        for (const Point q : {p - Point(1, 0), p + Point(1, 0), p - Point(0, 1), p + Point(0, 1)}) {
          if (!left_.has(q) || seen[index(q)] || !at(q).accepted ||
              std::abs(cvFloor(at(q).refined) - cvFloor(at(p).refined)) > 1)
            continue;
          seen[index(q)] = true;
          patch.push_back(q);
        }
      }
      for (const Point p : patch)
        at(p).accepted = std::ssize(patch) > 20 + size_.area() / 150 || at(p).confidence >= 55;
    }
  }

  void fill() {
    for (const Point p : points_) {
      std::vector<int> nearest;
      for (const int way : {-1, 1}) {
        Point q = p;
        while (left_.has(q) && !at(q).accepted) q.x += way;
        if (left_.has(q)) nearest.push_back(at(q).fine);
      }
      if (nearest.empty()) nearest.push_back(at(p).fine);
      at(p).filled = setup_.reversed ? std::ranges::max(nearest) : std::ranges::min(nearest);
    }
  }

  void smooth(Point p) {
    std::vector<std::pair<int, int>> votes;
    int total = 0;
    for (const Point place : points_of({5, 5})) {
      const Point offset = place - Point(2, 2);
      const Point q = p + 2 * offset;
      if (offset.dot(offset) == 8 || !left_.has(q)) continue;
      votes.emplace_back(at(q).filled,
                         std::max(50 - left_.change(p, q), 0) * (at(q).accepted ? 4 : 1));
      total += votes.back().second;
    }
    std::ranges::sort(votes);
    auto middle = votes.begin();
    for (int passed = middle->second; passed <= total / 2; passed += middle->second) ++middle;
    const int lowest = middle->first / 16 * 16 - 32;
    int agreeing = 0;
    int sum = 0;
    for (const auto& [value, weight] : votes) {
      if (value < lowest || value >= lowest + 80) continue;
      agreeing += weight;
      sum += weight * value;
    }
    at(p).smooth = (sum + agreeing / 2) / agreeing;
    at(p).agreement = 255 * agreeing / total;
  }

  void refine() {
    cv::Mat3i terms(size_);
    for (const Point p : points_) terms(p) = correction_terms(p);
    const auto ratio = [](int a, int b) { return static_cast<float>(a) / static_cast<float>(b); };
    for (const Point p : points_) {
      cv::Vec3i sum;
      for (const Point offset : points_of({7, 7})) {
        if (const Point q = p + offset - Point(3, 3); left_.has(q)) sum += terms(q);
      }
      Pixel& pixel = at(p);
      const float step = ratio(sum[0], 500 + sum[1] / 8 + 3 * (sum[2] / 4)) / 4;
      pixel.refined = std::clamp(ratio(pixel.smooth, 32) + std::clamp(step, -0.5F, 0.5F), 0.0F,
                                 static_cast<float>(setup_.range.count - 1));
      const int likeness = 128 - cvFloor(128 * ratio(sum[2], sum[1] + 1));
      pixel.confidence = std::clamp(pixel.lead * pixel.agreement * likeness / 14336, 1, 255);
      pixel.accepted = pixel.accepted && pixel.agreement >= 128 && sum[1] >= 50;
    }
  }

  [[nodiscard]] cv::Vec3i correction_terms(Point p) const {
    const Pixel& pixel = pixels_[index(p)];
    const double place = p.x - setup_.range.least - pixel.smooth / 32.0;
    const int x = cvFloor(place);
    if (!pixel.accepted || x < 1 || x >= size_.width - 2) return {};
    const auto left = [&](int k) { return left_.detail({p.x + k, p.y}); };
    const auto right = [&](int k) {
      const int first = right_.detail({x + k, p.y});
      return cvFloor(first + (place - x) * (right_.detail({x + k + 1, p.y}) - first) + 0.5);
    };
    const int a = left(1) - left(-1);
    const int b = right(1) - right(-1);
    return {right(0) * a - left(0) * b, a * a + b * b, (a - b) * (a - b)};
  }

  PlainEye left_;
  PlainEye right_;
  MatchSetup setup_;
  cv::Size size_;
  std::vector<Point> points_;
  std::vector<Pixel> pixels_;
};

}  // namespace

Matches match_plainly(const cv::Mat& left, const cv::Mat& right, const MatchSetup& setup) {
  if (!setup.vertical) return PlainMatcher(left, right, setup).finish();
  const Matches turned = PlainMatcher(left.t(), right.t(), setup).finish();
  return {cv::Mat(turned.disparity.t()), cv::Mat(turned.confidence.t())};
}

}  // namespace stereoscope::test
