#include "rig/guide/board_aspect.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <opencv2/calib3d.hpp>
#include <opencv2/imgproc.hpp>

namespace stereoscope {

BoardAspect aspect_of(const Board& board, const Sighting& sighting, Size frame) {
  std::vector<cv::Point2d> places;
  for (const int id : sighting.ids) places.push_back(board.point(id));
  const auto mean_of = [](const std::vector<cv::Point2d>& points) {
    const cv::Scalar mean = cv::mean(points);
    return cv::Point2d(mean[0], mean[1]);
  };
  const cv::Point2d middle = mean_of(places);
  for (cv::Point2d& place : places) place -= middle;
  std::vector<cv::Point2f> outline;
  cv::convexHull(std::vector<cv::Point2f>(sighting.pixels.begin(), sighting.pixels.end()), outline);
  const cv::Point2d centre = mean_of(sighting.pixels);
  BoardAspect aspect{.centre = {centre.x / frame.width, centre.y / frame.height},
                     .area = cv::contourArea(outline) / static_cast<double>(frame.area())};
  const cv::Mat fitted = cv::findHomography(places, sighting.pixels);
  if (fitted.empty()) return aspect;

  // A tilt shortens the board in one direction, and perspective says which end is the far one.
  const cv::Matx33d warp(fitted);
  const cv::Matx12d recession = warp.get_minor<1, 2>(2, 0);
  const cv::Matx22d slope = warp.get_minor<2, 2>(0, 0) - warp.get_minor<2, 1>(0, 2) * recession;
  cv::Vec2d scales;
  cv::Matx22d in_frame;
  cv::Matx22d on_board;
  cv::SVD::compute(slope, scales, in_frame, on_board);
  const double degrees = std::acos(scales[1] / scales[0]) * 180 / CV_PI;
  aspect.scale = std::log(scales[0]);
  aspect.tilt = cv::Point2d(in_frame(0, 1), in_frame(1, 1)) *
                std::copysign(degrees, recession.dot(on_board.row(1)));
  return aspect;
}

double aspect_difference(const BoardAspect& a, const BoardAspect& b) {
  return std::hypot(cv::norm(a.centre - b.centre) / 0.15, (a.scale - b.scale) / 0.2,
                    cv::norm(a.tilt - b.tilt) / 20);
}

double distance_moved(const Sighting& from, const Sighting& to) {
  double sum = 0;
  int count = 0;
  for (std::size_t i = 0; i < from.ids.size(); ++i) {
    const auto same = std::ranges::lower_bound(to.ids, from.ids[i]);
    if (same == to.ids.end() || *same != from.ids[i]) continue;
    sum += cv::norm(from.pixels[i] - to.pixels[same - to.ids.begin()]);
    ++count;
  }
  return count > 0 ? sum / count : std::numeric_limits<double>::infinity();
}

}  // namespace stereoscope
