#include "source/stored/demo_board.hpp"

#include <algorithm>
#include <opencv2/calib3d.hpp>

namespace stereoscope::demo {
namespace {

enum class SeenBy { left, right, both };

struct Hold {
  cv::Point2d side;  ///< The board goes this way from the middle, until it meets the frame's edge.
  double size;       ///< As a share of the frame.
  cv::Vec3d turn;    ///< In radians.
  SeenBy eyes = SeenBy::both;
};

// clang-format off
const std::array<Hold, 30> holds{{
    {{0, 0}, 0.68, {0, 0, 0}},                         {{0, 0}, 0.6, {0, 0.6, 0.05}},
    {{0, 0}, 0.6, {0, -0.6, -0.05}},                   {{0, 0}, 0.58, {0.6, 0, 0.1}},
    {{0, 0}, 0.58, {-0.6, 0, -0.1}},                   {{-1, -1}, 0.45, {0.2, -0.2, 0}},
    {{-1, -1}, 0.5, {0, 0, 0}, SeenBy::left},          {{-1, 0}, 0.5, {0, 0.2, 0}, SeenBy::left},
    {{-1, 1}, 0.5, {0, 0, 0}, SeenBy::left},           {{-1, 1}, 0.45, {-0.2, -0.2, 0}},
    {{0, 1}, 0.48, {0.5, 0, 0}},                       {{1, 1}, 0.45, {-0.2, 0.2, 0}},
    {{1, 1}, 0.5, {0, 0, 0}, SeenBy::right},           {{1, 0}, 0.5, {0, -0.2, 0}, SeenBy::right},
    {{1, -1}, 0.5, {0, 0, 0}, SeenBy::right},          {{1, -1}, 0.45, {0.2, 0.2, 0}},
    {{0, -1}, 0.48, {-0.5, 0, 0}},                     {{-1, 0}, 0.48, {0, 0.55, 0}},
    {{1, 0}, 0.48, {0, -0.55, 0}},                     {{0, 0}, 0.33, {0.1, 0.1, 0.5}},
    {{-1, -1}, 0.35, {-0.4, 0.3, -0.2}},               {{1, -1}, 0.35, {-0.4, -0.3, 0.2}},
    {{1, 1}, 0.35, {0.4, -0.3, -0.2}},                 {{-1, 1}, 0.35, {0.4, 0.3, 0.2}},
    {{-1, 0}, 0.38, {0, -0.55, -0.3}},                 {{0, -1}, 0.38, {0.55, 0, 0.2}},
    {{1, 0}, 0.38, {0, 0.55, 0.3}},                    {{0, 1}, 0.38, {-0.55, 0, -0.2}},
    {{0, 0}, 0.5, {0.45, 0.45, -0.4}},                 {{0, 0}, 0.5, {-0.45, -0.45, 0.4}},
}};
// clang-format on

class BoardHolder {
 public:
  BoardHolder(const Board& board, const cv::FileStorage& rig)
      : rig_(rig),
        frame_(0, 0, rig["image_width"], rig["image_height"]),
        to_right_(cv::Matx33d(rig["R"].mat()), cv::Vec3d(rig["T"].mat())) {
    cv::Rect2d area;
    for (const cv::Point3d point : board.points()) {
      area |= cv::Rect2d(cv::Point2d(point.x, point.y) - cv::Point2d(board.spacing) * 0.7,
                         board.spacing * 1.4);
    }
    // An upright board lies on its side, as the frame does.
    centred_ =
        cv::Affine3d(cv::Vec3d(0, 0, area.height > area.width ? CV_PI / 2 : 0)) *
        cv::Affine3d(cv::Vec3d(), -cv::Vec3d(area.x + area.width / 2, area.y + area.height / 2, 0));
    for (const double x : {area.x, area.br().x}) {
      for (const double y : {area.y, area.br().y}) outline_.emplace_back(x, y, 0);
    }
    const double focal_length = rig["M1"].mat().at<double>(0, 0);
    const auto [shorter, longer] = std::minmax(area.width, area.height);
    filling_distance_ = focal_length * std::max(longer / frame_.width, shorter / frame_.height);
    // Markers must stay readable, even if the board then overflows the frame.
    constexpr double least_marker_px = 55;
    if (board.has_markers())
      filling_distance_ =
          std::min(filling_distance_, focal_length * board.marker / least_marker_px);
    // Both eyes must see it, however small it is.
    filling_distance_ = std::max(filling_distance_, 1.7 * cv::norm(to_right_.translation()));
  }

  [[nodiscard]] cv::Affine3d pose_for(const Hold& hold) const {
    if (!is_in_view(moved(hold, {}), hold.eyes)) return moved(hold, hold.side * 0.25);
    cv::Point2d slope;
    // Across and down in turn, so that it slides along an edge into the corner.
    for (int step = 0; step < 160; ++step) {
      const cv::Point2d next = slope + 0.01 * (step % 2 == 0 ? cv::Point2d(hold.side.x, 0)
                                                             : cv::Point2d(0, hold.side.y));
      if (is_in_view(moved(hold, next), hold.eyes)) slope = next;
    }
    return moved(hold, slope);
  }

 private:
  /// `slope` is the direction from between the eyes.
  [[nodiscard]] cv::Affine3d moved(const Hold& hold, cv::Point2d slope) const {
    const cv::Vec3d middle =
        cv::normalize(cv::Vec3d(slope.x, slope.y, 1)) * (filling_distance_ / hold.size) -
        to_right_.translation() / 2;
    const cv::Vec3d facing(-std::atan(slope.y), std::atan(slope.x), 0);
    return cv::Affine3d(facing, middle) * cv::Affine3d(hold.turn) * centred_;
  }

  [[nodiscard]] bool is_in_view(const cv::Affine3d& pose, SeenBy eyes) const {
    const auto seen = [&](const cv::Affine3d& placed, const char* matrix, const char* distortion) {
      std::vector<cv::Point2d> pixels;
      cv::projectPoints(outline_, placed.rvec(), placed.translation(), rig_[matrix].mat(),
                        rig_[distortion].mat(), pixels);
      return std::ranges::all_of(pixels, [&](cv::Point2d pixel) { return frame_.contains(pixel); });
    };
    return (eyes == SeenBy::right || seen(pose, "M1", "D1")) &&
           (eyes == SeenBy::left || seen(to_right_ * pose, "M2", "D2"));
  }

  const cv::FileStorage& rig_;
  cv::Rect2d frame_;
  cv::Affine3d to_right_;
  cv::Affine3d centred_;
  std::vector<cv::Point3d> outline_;
  double filling_distance_ = 0;
};

}  // namespace

std::vector<cv::Affine3d> board_poses(const Board& board, const cv::FileStorage& rig) {
  const BoardHolder holder(board, rig);
  std::vector<cv::Affine3d> poses;
  for (const Hold& hold : holds) poses.push_back(holder.pose_for(hold));
  return poses;
}

cv::Affine3d pose_between(const cv::Affine3d& from, const cv::Affine3d& to, double share) {
  const double eased = share * share * (3 - 2 * share);
  const cv::Affine3d move = from.inv() * to;
  return from * cv::Affine3d(move.rvec() * eased, move.translation() * eased);
}

}  // namespace stereoscope::demo
