#include "rig/health/motion_log.hpp"

#include <opencv2/imgproc.hpp>
#include <opencv2/video/tracking.hpp>

#include "base/log.hpp"
#include "base/statistics.hpp"
#include "image/unpack.hpp"
#include "rig/health/pictures.hpp"

namespace stereoscope::health {
namespace {

using PictureSeries = std::vector<cv::Mat1f>;

constexpr int small_side = 240;
constexpr std::size_t most_pairs = 150;
constexpr int longest_lag = 5;
constexpr int least_steps = 4;

float block_sum(const RawView& frame, cv::Vec2f centre, int side) {
  if (centre[0] < 0) return 0;
  const Size size = frame.format.size;
  const int channels = frame.format.channels();
  side = std::min({side, size.width, size.height});
  const auto start = [&](float middle, int length) {
    return std::clamp(cvRound(middle - static_cast<float>(side - 1) / 2), 0, length - side);
  };
  const int left = start(centre[0], size.width);
  const int top = start(centre[1], size.height);
  int sum = 0;
  for (int y = top; y < top + side; ++y) {
    for (int i = left * channels; i < (left + side) * channels; ++i)
      sum += read_sample(frame, i, y);
  }
  return static_cast<float>(sum);
}

/// With the baseline along the rows, and a mean level of 1.
PictureSeries prepared(const PictureSeries& pictures, const cv::Matx23d& from_left, bool columns) {
  const double level =
      cv::mean(values_of(pictures, [](const cv::Mat1f& p) { return cv::mean(p)[0]; }))[0];
  PictureSeries result;
  for (const cv::Mat1f& picture : pictures) {
    cv::Mat1f moved;
    cv::GaussianBlur(picture / std::max(level, 1.0), moved, {}, 1);
    cv::warpAffine(moved.clone(), moved, from_left, moved.size(),
                   cv::INTER_LINEAR | cv::WARP_INVERSE_MAP, cv::BORDER_REPLICATE);
    result.emplace_back(columns ? cv::Mat1f(moved.t()) : moved);
  }
  return result;
}

/// A row for each step in time, holding how much more each row of the picture changed than in the
/// step before. Disparity moves things along rows, so both eyes should give the same.
cv::Mat row_activity(const PictureSeries& pictures) {
  constexpr double noise = 0.01;
  cv::Mat1f changes;
  for (std::size_t i = 1; i < pictures.size(); ++i) {
    cv::Mat1f change;
    cv::absdiff(pictures[i], pictures[i - 1], change);
    cv::Mat1f rows;
    cv::reduce(cv::max(change - noise, 0), rows, 1, cv::REDUCE_AVG);
    cv::GaussianBlur(rows, rows, {1, 5}, 0, 0.7);
    changes.push_back(cv::Mat1f(rows.t()));
  }
  return changes.rowRange(1, changes.rows) - changes.rowRange(0, changes.rows - 1);
}

/// The left eye's steps, and the right eye's that are `lag` later.
std::array<cv::Mat1f, max_eyes> overlap(const std::array<cv::Mat1f, max_eyes>& activity, int lag) {
  const int steps = activity[0].rows;
  return {activity[0].rowRange(std::max(0, -lag), std::min(steps, steps - lag)),
          activity[1].rowRange(std::max(0, lag), std::min(steps, steps + lag))};
}

double correlation(const cv::Mat& a, const cv::Mat& b) {
  return a.dot(b) / (cv::norm(a) * cv::norm(b) + 1e-9);
}

/// The share of the steps with movement at which the lag fits better than none.
double share_better(const std::array<cv::Mat1f, max_eyes>& activity, int lag) {
  const auto [left, late] = overlap(activity, lag);
  const cv::Mat1f prompt = overlap({activity[1], activity[1]}, lag)[0];
  const double least = 0.2 * cv::norm(left) / std::sqrt(left.rows);
  std::vector<double> improvements;
  for (int step = 0; step < left.rows; ++step) {
    if (cv::norm(left.row(step)) < least) continue;
    improvements.push_back(cv::norm(left.row(step), prompt.row(step)) -
                           cv::norm(left.row(step), late.row(step)));
  }
  return share_of(improvements, [](double improvement) { return improvement > 0; });
}

/// The typical movement of what moved from one picture to the next.
cv::Point2d movement(const cv::Mat1f& before, const cv::Mat1f& after) {
  std::array<cv::Mat1b, 2> grey;
  before.convertTo(grey[0], CV_8U, 100);
  after.convertTo(grey[1], CV_8U, 100);
  std::vector<cv::Point2f> from;
  cv::goodFeaturesToTrack(grey[0], from, 60, 0.05, 4, cv::Mat(cv::abs(after - before) > 0.03));
  if (from.empty()) return {};
  std::vector<cv::Point2f> to;
  std::vector<std::uint8_t> found;
  cv::calcOpticalFlowPyrLK(grey[0], grey[1], from, to, found, cv::noArray(), {11, 11}, 2);
  std::vector<cv::Point2f> moves;
  for (std::size_t i = 0; i < from.size(); ++i) {
    if (found[i] != 0 && cv::norm(to[i] - from[i]) > 0.1) moves.push_back(to[i] - from[i]);
  }
  return {median_of(moves, &cv::Point2f::x),
          median_of(moves, [](const cv::Point2f& move) { return std::abs(move.y); })};
}

/// Steady movement along the rows looks just the same late as it does nearer or farther.
bool glides_along_rows(const PictureSeries& pictures) {
  std::vector<cv::Point2d> moves;
  for (std::size_t i = 1; i < pictures.size(); ++i)
    moves.push_back(movement(pictures[i - 1], pictures[i]));
  const double speed = median_of(moves, &cv::Point2d::x);
  return share_of(moves, [&](const cv::Point2d& move) {
           return std::max(std::abs(move.x - speed), move.y) < 0.2 * std::abs(speed);
         }) > 0.7;
}

/// From a point of the left small picture to the right one's of the same row.
cv::Matx23d row_map(const Alignment& alignment, cv::Size size, double reduction) {
  const double roll = std::tan(alignment.roll_deg * CV_PI / 180);
  const double scale = alignment.scale_percent / 100;
  const double offset = alignment.offset_px / reduction;
  const cv::Point2d centre((size.width - 1) / 2.0, (size.height - 1) / 2.0);
  if (alignment.columns)
    return {1 + scale, -roll, offset - scale * centre.x + roll * centre.y, 0, 1, 0};
  return {1, 0, 0, roll, 1 + scale, offset - roll * centre.x - scale * centre.y};
}

Finding lag_finding(int lag, double late, double prompt) {
  const int frames = std::abs(lag);
  const std::string count = fmt::format("{} frame{}", frames, frames == 1 ? "" : "s");
  const std::string_view eye = eye_name(lag > 0 ? 1 : 0);
  return {Code::frame_lag,
          fmt::format("The {} eye is {} late. Movement in the two eyes agrees better with that "
                      "delay (correlation {:.2f}) than without it ({:.2f}).",
                      eye, count, late, prompt),
          fmt::format("Trigger both cameras from one signal, and start both before it does. For "
                      "files, leave out the {} eye's first {} and renumber the rest.",
                      eye, frames == 1 ? "frame" : count)};
}

}  // namespace

MotionLog::MotionLog(const StereoView& view) {
  const cv::Size full = view.eyes[0].size();
  reduction_ = std::max(1.0, std::max(full.width, full.height) / double{small_side});
  // Even, so that it holds each colour of a mosaic alike.
  block_ = 2 * std::clamp(cvRound(reduction_ / 2), 1, 3);
  const cv::Size size(cvCeil(full.width / reduction_), cvCeil(full.height / reduction_));
  for (std::size_t eye = 0; eye < max_eyes; ++eye) {
    cv::Mat2f& places = places_.at(eye);
    places.create(size);
    for (int y = 0; y < size.height; ++y) {
      for (int x = 0; x < size.width; ++x)
        places(y, x) = view.eyes[eye].to_stored(rescaled(cv::Point(x, y), size, full));
    }
  }
}

void MotionLog::add(const FramePair& pair) {
  if (pictures_[0].size() == most_pairs) return;
  for (std::size_t eye = 0; eye < max_eyes; ++eye) {
    const RawView frame = pair.eyes.at(eye).view();
    cv::Mat1f& picture = pictures_.at(eye).emplace_back(places_.at(eye).size());
    std::transform(places_.at(eye).begin(), places_.at(eye).end(), picture.begin(),
                   [&](const cv::Vec2f& place) { return block_sum(frame, place, block_); });
  }
}

MotionLog::Verdict MotionLog::judge(const Alignment& alignment) const {
  const int steps = static_cast<int>(pictures_[0].size()) - 2;
  if (steps <= least_steps) return {};
  const PictureSeries left = prepared(pictures_[0], cv::Matx23d::eye(), alignment.columns);
  const std::array<cv::Mat1f, max_eyes> activity{
      row_activity(left),
      row_activity(prepared(pictures_[1], row_map(alignment, places_[0].size(), reduction_),
                            alignment.columns))};
  const auto fit = [&](int lag) {
    const auto [first, second] = overlap(activity, lag);
    return correlation(first, second);
  };
  const int reach = std::min({longest_lag, steps - least_steps, steps / 2});
  int best = 0;
  for (int lag = -reach; lag <= reach; ++lag) {
    if (fit(lag) > fit(best)) best = lag;
  }
  log::debug("movement correlates best at a lag of {}: {:.3f}, against {:.3f}", best, fit(best),
             fit(0));
  if (fit(best) < 0.5) return {};
  if (best == 0) return {true};
  const bool clear =
      1 - fit(best) < 0.7 * (1 - fit(0)) - 0.002 && share_better(activity, best) > 0.7;
  if (!clear || glides_along_rows(left)) return {};
  return {true, lag_finding(best, fit(best), fit(0))};
}

bool MotionLog::is_video() const {
  const PictureSeries& pictures = pictures_[0];
  std::vector<double> likeness;
  for (std::size_t i = 1; i < pictures.size(); ++i)
    likeness.push_back(correlation(pictures[i] - cv::mean(pictures[i]),
                                   pictures[i - 1] - cv::mean(pictures[i - 1])));
  return median(likeness) > 0.85;
}

}  // namespace stereoscope::health
