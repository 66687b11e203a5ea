#include "rig/board/refine_point.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <opencv2/imgproc.hpp>

#include "base/statistics.hpp"

namespace stereoscope {
namespace {

struct Shade {
  double level = 0;
  double dx = 0;
  double dy = 0;

  [[nodiscard]] double steepness() const { return std::sqrt(dx * dx + dy * dy); }
};

/// A smoothed part of the picture. Much smoothing is done by reducing it, which is quicker.
class Patch {
 public:
  Patch(const cv::Mat& grey, cv::Point2d centre, cv::Size2d half, double smoothing)
      : reduction_(std::max(1, static_cast<int>(smoothing))), sigma_(smoothing / reduction_) {
    const cv::Point2d extent(half.width + 6 * smoothing + 2, half.height + 6 * smoothing + 2);
    cv::Rect area = cv::Rect(cv::Point(centre - extent), cv::Point(centre + extent)) &
                    cv::Rect({}, grey.size());
    const cv::Size size = area.size() / reduction_;
    if (size.empty()) return;
    area = {area.tl(), size * reduction_};
    origin_ = cv::Point2d(area.tl()) + cv::Point2d(0.5, 0.5) * (reduction_ - 1);
    grey(area).convertTo(levels_, CV_32F);
    if (reduction_ > 1) cv::resize(levels_, levels_, size, 0, 0, cv::INTER_AREA);
    const int side = 2 * cvCeil(3 * sigma_) + 1;
    cv::GaussianBlur(levels_, levels_, {side, side}, sigma_, sigma_, cv::BORDER_REPLICATE);
  }

  [[nodiscard]] int reduction() const { return reduction_; }
  [[nodiscard]] cv::Point2d from_picture(cv::Point2d p) const { return (p - origin_) / reduction_; }
  [[nodiscard]] cv::Point2d to_picture(cv::Point2d p) const { return p * reduction_ + origin_; }

  /// The blur of the picture itself, from one that was measured here.
  [[nodiscard]] double own_blur(double measured) const {
    constexpr double of_sampling = 0.5;  // The variance that interpolating and differencing add.
    constexpr double of_a_pixel = 1.0 / 12;
    return reduction_ *
           std::sqrt(std::max(measured * measured - sigma_ * sigma_ - of_sampling, of_a_pixel));
  }

  [[nodiscard]] bool holds(double x, double y) const {
    return x >= 1 && y >= 1 && x < levels_.cols - 2 && y < levels_.rows - 2;
  }

  [[nodiscard]] Shade at(double x, double y) const {
    const int left = static_cast<int>(x);
    const int top = static_cast<int>(y);
    const double across = x - left;
    const double down = y - top;
    const std::ptrdiff_t row = levels_.cols;
    const float* first = levels_.ptr<float>(top) + left;
    const auto blend = [&](const float* p) {
      return (1 - down) * (p[0] + across * (p[1] - p[0])) +
             down * (p[row] + across * (p[row + 1] - p[row]));
    };
    return {blend(first), (blend(first + 1) - blend(first - 1)) / 2,
            (blend(first + row) - blend(first - row)) / 2};
  }

 private:
  int reduction_;
  double sigma_;
  cv::Point2d origin_;
  cv::Mat levels_;
};

/// Two places that should look alike: at `bend` plus and minus `offset` from the centre.
struct Opposites {
  cv::Point2d offset;
  cv::Point2d bend;
  double ideal = 0;  ///< Their level on an ideal board, at any scale.
  double area = 1;   ///< How many such pairs this one stands for.
  Shade first;
  Shade second;

  /// False if one of them is outside.
  bool look(const Patch& patch, cv::Point2d centre) {
    const double x = centre.x + bend.x;
    const double y = centre.y + bend.y;
    if (!patch.holds(x + offset.x, y + offset.y) || !patch.holds(x - offset.x, y - offset.y))
      return false;
    first = patch.at(x + offset.x, y + offset.y);
    second = patch.at(x - offset.x, y - offset.y);
    return true;
  }
  [[nodiscard]] double level() const { return (first.level + second.level) / 2; }
  [[nodiscard]] double steepness() const { return (first.steepness() + second.steepness()) / 2; }
};

/// Nothing outside the window.
std::optional<double> ideal_level(const PointWindow& window, double u, double v) {
  if (window.dot) {
    const double square = (u * u + v * v) / (window.reach * window.reach);
    return square > 1 ? std::nullopt : std::optional(-std::exp(-3 * square));
  }
  const double from_edge = std::min(std::abs(u), std::abs(v));
  if (std::max(std::abs(u), std::abs(v)) > window.reach || from_edge > window.width)
    return std::nullopt;
  // Either pair of squares may be the white one, so where a marker would be says nothing.
  return from_edge > window.white ? 0 : u * v > 0 ? -1 : 1;
}

/// Every pair on an edge, and some of the others: those show only how the light falls off.
std::vector<Opposites> choose_opposites(const Patch& patch, const LocalWarp& warp,
                                        const PointWindow& window, cv::Size half) {
  const cv::Point2d centre = patch.from_picture(warp.pixel);
  const cv::Matx22d to_board = warp.slope.inv() * patch.reduction();
  std::vector<Opposites> all;
  double steepest = 0;
  for (int y = 0; y <= half.height; ++y) {
    for (int x = y == 0 ? 1 : -half.width; x <= half.width; ++x) {
      const double u = to_board.val[0] * x + to_board.val[1] * y;
      const double v = to_board.val[2] * x + to_board.val[3] * y;
      const std::optional<double> ideal = ideal_level(window, u, v);
      if (!ideal) continue;
      Opposites pair{cv::Point2d(x, y), cv::Point2d(warp.bend({u, v})) / patch.reduction(), *ideal};
      if (!pair.look(patch, centre)) continue;
      steepest = std::max(steepest, pair.steepness());
      all.push_back(pair);
    }
  }
  const int stride = 1 + std::min(half.width, half.height) / 12;
  std::vector<Opposites> chosen;
  for (Opposites& pair : all) {
    const cv::Point offset(pair.offset);
    if (pair.steepness() < 0.08 * steepest) {
      if (offset.x % stride != 0 || offset.y % stride != 0) continue;
      pair.area = stride * stride;
    }
    chosen.push_back(pair);
  }
  return chosen;
}

/// Gauss-Newton on the centre and on the light's slope. A finger or a cut square counts little.
std::optional<cv::Point2d> find_symmetry(const Patch& patch, std::vector<Opposites>& pairs,
                                         cv::Point2d centre, double contrast) {
  constexpr int most_steps = 15;
  constexpr std::size_t least_pairs = 10;
  cv::Point2d light;
  double tolerance = contrast;
  for (int count = 0; count < most_steps; ++count) {
    std::erase_if(pairs, [&](Opposites& pair) { return !pair.look(patch, centre); });
    if (pairs.size() < least_pairs) return std::nullopt;
    cv::Matx44d normal;
    cv::Vec4d sums;
    double squares = 0;
    double weights = 0;
    for (const Opposites& pair : pairs) {
      const double sum = 2 * pair.level();
      const double error = pair.first.level - pair.second.level - sum * light.dot(pair.offset);
      const double weight = 1 / (1 + error * error / (tolerance * tolerance));
      const std::array row{pair.first.dx - pair.second.dx, pair.first.dy - pair.second.dy,
                           -sum * pair.offset.x, -sum * pair.offset.y};
      for (int i = 0; i < 4; ++i) {
        for (int j = 0; j < 4; ++j) normal.val[4 * i + j] += weight * weight * row[i] * row[j];
        sums.val[i] -= weight * weight * row[i] * error;
      }
      squares += weight * weight * error * error;
      weights += weight * weight;
    }
    const cv::Vec4d step = normal.solve(sums, cv::DECOMP_CHOLESKY);
    centre += cv::Point2d(step[0], step[1]);
    light += cv::Point2d(step[2], step[3]);
    const double before = tolerance;
    tolerance = std::max(0.15 * contrast, 5 * std::sqrt(squares / weights));
    if (std::hypot(step[0], step[1]) < 0.003 && tolerance > 0.8 * before) break;
  }
  return centre;
}

/// All but the pixel. The blur is in the patch's pixels.
RefinedPoint judge_opposites(const std::vector<Opposites>& pairs, double contrast) {
  const auto mean = [&](const auto& measure) {
    double sum = 0;
    double area = 0;
    for (const Opposites& pair : pairs) {
      sum += pair.area * measure(pair);
      area += pair.area;
    }
    return sum / area;
  };
  const auto square = [](double value) { return value * value; };
  using Pair = const Opposites&;
  const double level = mean([](Pair p) { return p.level(); });
  const double ideal = mean([](Pair p) { return p.ideal; });
  const double even = mean([&](Pair p) { return square(p.level() - level); });
  const double odd = mean([&](Pair p) { return square(p.first.level - p.level()); });
  const double ideal_spread = mean([&](Pair p) { return square(p.ideal - ideal); });
  // Across a Gaussian edge, the slope's square sums to this share of the slope's own sum.
  const double slope = mean([&](Pair p) { return square(p.steepness()) * p.steepness(); }) /
                       mean([&](Pair p) { return square(p.steepness()); });
  return {.likeness = mean([&](Pair p) { return (p.level() - level) * (p.ideal - ideal); }) /
                      std::sqrt(even * ideal_spread),
          .asymmetry = std::sqrt(odd / even),
          .blur = contrast / (std::sqrt(3 * std::numbers::pi) * slope)};
}

}  // namespace

std::optional<RefinedPoint> refine_point(const cv::Mat& grey, const LocalWarp& warp,
                                         const PointWindow& window, double smoothing) {
  // Smoothing is wrong next to the picture's edge.
  const double border = 2 + 2 * smoothing;
  const cv::Rect2d inside(border, border, grey.cols - 1 - 2 * border, grey.rows - 1 - 2 * border);
  const cv::Matx22d& slope = warp.slope;
  const cv::Size2d half(window.reach * (std::abs(slope(0, 0)) + std::abs(slope(0, 1))),
                        window.reach * (std::abs(slope(1, 0)) + std::abs(slope(1, 1))));
  if (!inside.contains(warp.pixel) || half.width > grey.cols || half.height > grey.rows)
    return std::nullopt;

  const Patch patch(grey, warp.pixel, half, smoothing);
  std::vector<Opposites> pairs = choose_opposites(
      patch, warp, window, cv::Size(half / static_cast<double>(patch.reduction())));
  const std::vector<double> levels = values_of(pairs, &Opposites::level);
  const double contrast = quantile(levels, 0.97) - quantile(levels, 0.03);
  if (!(contrast > 0)) return std::nullopt;
  const auto centre = find_symmetry(patch, pairs, patch.from_picture(warp.pixel), contrast);
  if (!centre || !inside.contains(patch.to_picture(*centre))) return std::nullopt;
  RefinedPoint point = judge_opposites(pairs, contrast);
  point.pixel = patch.to_picture(*centre);
  point.contrast = contrast;
  point.blur = patch.own_blur(point.blur);
  return point;
}

}  // namespace stereoscope
