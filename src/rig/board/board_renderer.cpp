#include "rig/board/board_renderer.hpp"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>

namespace stereoscope {
namespace {

constexpr double same_edge = 1e-10;

void keep_distinct(std::vector<double>& edges) {
  std::ranges::sort(edges);
  const auto same = [](double a, double b) { return b - a < same_edge; };
  edges.erase(std::unique(edges.begin(), edges.end(), same), edges.end());
}

struct BetweenEdges {
  int first;
  double share;  ///< Of the way to the next.
};

BetweenEdges between_edges(const std::vector<double>& edges, double place) {
  const double* start = edges.data();
  const double* next = std::upper_bound(start + 1, start + edges.size() - 1, place);
  return {static_cast<int>(next - start - 1),
          std::clamp((place - next[-1]) / (*next - next[-1]), 0.0, 1.0)};
}

/// The share of `middle` plus and minus `half` that lies from `start` to `end`.
double overlap_share(double middle, double half, double start, double end) {
  return std::max(0.0, std::min(middle + half, end) - std::max(middle - half, start)) / (2 * half);
}

}  // namespace

BoardRenderer::BoardRenderer(const Board& board) : board_(board), drawing_(draw_board(board)) {
  std::vector<cv::Rect2d> outlines = drawing_.boxes;
  outlines.push_back(sheet());
  for (const cv::Rect2d& box : outlines) {
    xs_.insert(xs_.end(), {box.x, box.br().x});
    ys_.insert(ys_.end(), {box.y, box.br().y});
  }
  keep_distinct(xs_);
  keep_distinct(ys_);
  cv::Mat1d areas(static_cast<int>(ys_.size()) - 1, static_cast<int>(xs_.size()) - 1, 0.0);
  for (const cv::Rect2d& box : drawing_.boxes) {
    for (int y = between_edges(ys_, box.y + same_edge).first; ys_[y] < box.br().y - same_edge;
         ++y) {
      for (int x = between_edges(xs_, box.x + same_edge).first; xs_[x] < box.br().x - same_edge;
           ++x)
        areas(y, x) = (xs_[x + 1] - xs_[x]) * (ys_[y + 1] - ys_[y]);
    }
  }
  cv::integral(areas, black_areas_, CV_64F);
}

double BoardRenderer::black_share(cv::Point2d middle, cv::Point2d half) const {
  const auto area_to = [&](BetweenEdges x, BetweenEdges y) {
    const double* above = black_areas_[y.first] + x.first;
    const double* below = above + black_areas_.cols;
    return (1 - y.share) * (above[0] + x.share * (above[1] - above[0])) +
           y.share * (below[0] + x.share * (below[1] - below[0]));
  };
  const BetweenEdges left = between_edges(xs_, middle.x - half.x);
  const BetweenEdges right = between_edges(xs_, middle.x + half.x);
  const BetweenEdges top = between_edges(ys_, middle.y - half.y);
  const BetweenEdges bottom = between_edges(ys_, middle.y + half.y);
  return (area_to(right, bottom) - area_to(left, bottom) - area_to(right, top) +
          area_to(left, top)) /
         (4 * half.x * half.y);
}

double BoardRenderer::dot_share(cv::Point2d middle, cv::Point2d across, cv::Point2d down) const {
  const cv::Point2d place = middle / board_.spacing.width;
  const int row = std::clamp(cvRound(place.y), 0, board_.rows - 1);
  const int column = cvRound(board_.asymmetric ? (place.x - row % 2) / 2 : place.x);
  const cv::Point2d out =
      middle - board_.point(row * board_.columns + std::clamp(column, 0, board_.columns - 1));
  const double distance = cv::norm(out) + same_edge;
  const double width = std::hypot(out.dot(across), out.dot(down)) / distance + same_edge;
  return std::clamp(0.5 + (drawing_.dot_radius - distance) / width, 0.0, 1.0);
}

void BoardRenderer::draw(const cv::Mat3f& rays, const cv::Affine3d& pose, double softness,
                         cv::Mat1f& light) const {
  // From a ray to the place where it meets the board, as a homography.
  cv::Matx33d to_ray = pose.rotation();
  for (int i = 0; i < 3; ++i) to_ray(i, 2) = pose.translation()[i];
  cv::Mat3f meetings;
  cv::transform(rays, meetings, to_ray.inv());
  const auto place = [&](int x, int y) {
    const float* meeting = meetings(y, x).val;
    return cv::Point2d(meeting[0] / meeting[2], meeting[1] / meeting[2]);
  };
  const cv::Rect2d paper = sheet();
  const cv::Rect2d near(paper.tl() - cv::Point2d(paper.size()) / 20, paper.size() * 1.1);
  for (int y = 0; y < rays.rows; ++y) {
    for (int x = 0; x < rays.cols; ++x) {
      const cv::Point2d middle = place(x, y);
      if (!(meetings(y, x)[2] > 0) || !near.contains(middle)) continue;
      const cv::Point2d across = (place(x == 0 ? 1 : x - 1, y) - middle) * softness;
      const cv::Point2d down = (place(x, y == 0 ? 1 : y - 1) - middle) * softness;
      const cv::Point2d half(std::sqrt(across.x * across.x + down.x * down.x) / 2,
                             std::sqrt(across.y * across.y + down.y * down.y) / 2);
      const double cover = overlap_share(middle.x, half.x, paper.x, paper.br().x) *
                           overlap_share(middle.y, half.y, paper.y, paper.br().y);
      if (!(cover > 0)) continue;
      const double ink =
          drawing_.dot_radius > 0 ? dot_share(middle, across, down) : black_share(middle, half);
      light(y, x) += static_cast<float>(cover * (white - light(y, x)) - ink * (white - black));
    }
  }
}

}  // namespace stereoscope
