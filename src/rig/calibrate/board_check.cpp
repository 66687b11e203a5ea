#include "rig/calibrate/board_check.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "base/cv_size.hpp"
#include "base/statistics.hpp"
#include "base/vectors.hpp"
#include "rig/calibrate/held_out.hpp"
#include "rig/geometry/rectified_rig.hpp"
#include "rig/geometry/stereo_geometry.hpp"

#include "rig/health/alignment.hpp"
#include "rig/health/eye_view.hpp"

namespace stereoscope {
namespace {

using PixelsById = std::map<int, cv::Point2d>;

/// From an eye's frames to its rectified view.
class PointRectifier {
 public:
  PointRectifier(const Calibration& calibration, std::size_t eye) {
    if (calibration.rig) {
      camera_ = calibration.rig->as_used(eye);
    } else {
      const RemapTable& table = calibration.tables.at(eye);
      tables_.emplace(table, Orientation{}, calibration.report.cameras.at(eye).size,
                      to_cv(table.size));
    }
  }

  [[nodiscard]] PixelsById rectified(const Sighting& sighting) const {
    PixelsById pixels;
    for (std::size_t i = 0; i < sighting.ids.size(); ++i) {
      if (const auto pixel = camera_ ? by_lens(sighting.pixels[i]) : by_table(sighting.pixels[i]))
        pixels[sighting.ids[i]] = *pixel;
    }
    return pixels;
  }

  /// The frame's pixels in one of the view's, at the centre.
  [[nodiscard]] double magnification(int axis) const {
    if (camera_)
      return camera_->lens.focal_lengths()[axis] / camera_->rectification->projection(axis, axis);
    const cv::Point2f step = axis == 0 ? cv::Point2f(1, 0) : cv::Point2f(0, 1);
    return cv::norm(tables_->to_stored(middle() + step) - tables_->to_stored(middle()));
  }

 private:
  [[nodiscard]] cv::Point2f middle() const { return cv::Point(tables_->size() / 2); }

  [[nodiscard]] std::optional<cv::Point2d> by_table(cv::Point2f pixel) const {
    return tables_->from_stored(pixel, middle());
  }

  [[nodiscard]] std::optional<cv::Point2d> by_lens(cv::Point2d pixel) const {
    const std::optional<cv::Vec3d> own = camera_->lens.unproject(pixel);
    const cv::Vec3d ray = camera_->rectification->rotation * own.value_or(cv::Vec3d());
    if (ray[2] < fit::least_rectified_cosine) return std::nullopt;
    const cv::Vec3d point = camera_->rectification->projection.get_minor<3, 3>(0, 0) * ray;
    return cv::Point2d(point[0], point[1]) / point[2];
  }

  std::optional<RigCamera> camera_;
  std::optional<health::EyeView> tables_;
};

struct BoardMatch {
  cv::Point2d place;
  cv::Vec2d left;
  cv::Vec2d disparity;
};

/// The mean square distance from their mean.
template <typename Vector>
double spread_of(const std::vector<Vector>& vectors) {
  Vector mean;
  for (const Vector& each : vectors) mean += each / static_cast<double>(vectors.size());
  double sum = 0;
  for (const Vector& each : vectors) sum += (each - mean).dot(each - mean);
  return sum / static_cast<double>(vectors.size());
}

/// With the board turned so that its points move most alike from eye to eye.
std::vector<BoardMatch> match_points(const Board& board, const PixelsById& left,
                                     const PixelsById& right) {
  constexpr std::size_t least_points = 6;
  std::vector<BoardMatch> best;
  const auto spread = [](const auto& matches) {
    return spread_of(transformed(matches, &BoardMatch::disparity));
  };
  for (const std::vector<int>& turn : board.symmetries()) {
    std::vector<BoardMatch> matches;
    for (const auto& [id, pixel] : left) {
      if (const auto other = right.find(turn.at(id)); other != right.end())
        matches.push_back({board.point(id), pixel, pixel - other->second});
    }
    if (matches.size() >= least_points && (best.empty() || spread(matches) < spread(best)))
      best = matches;
  }
  return best;
}

struct PairMeasure {
  std::size_t points = 0;
  double row_error = 0;
  double scale = 0;  ///< Negative if the board comes out behind the cameras.
};

PairMeasure measure_pair(const std::vector<BoardMatch>& matches, const StereoGeometry& geometry,
                         int across) {
  PairMeasure measure{matches.size()};
  for (const BoardMatch& match : matches) measure.row_error += std::pow(match.disparity[across], 2);
  measure.row_error = std::sqrt(measure.row_error / static_cast<double>(matches.size()));
  if (!geometry.q) return measure;
  const std::vector<cv::Vec3d> points = transformed(matches, [&](const BoardMatch& match) {
    const cv::Vec4d point = cv::Matx44d(geometry.q->data()) *
                            cv::Vec4d(match.left[0], match.left[1], match.disparity[1 - across], 1);
    return cv::Vec3d(point.val) / point[3];
  });
  measure.scale = std::copysign(
      std::sqrt(spread_of(points) / spread_of(transformed(matches, &BoardMatch::place))),
      median_of(points, [](const cv::Vec3d& point) { return point[2]; }));
  return measure;
}

/// In the codes' order. One that the scene has given already says more of the cause.
void add_finding(health::Report& report, const health::Finding& finding) {
  const auto place =
      std::ranges::lower_bound(report.findings, finding.code, {}, &health::Finding::code);
  if (place == report.findings.end() || place->code != finding.code)
    report.findings.insert(place, finding);
}

void judge_scale(const std::vector<PairMeasure>& pairs, const StereoGeometry& geometry,
                 health::Report& report) {
  const double scale = median_of(pairs, &PairMeasure::scale);
  if (scale < 0) {
    return add_finding(report,
                       {health::Code::eyes_swapped, "The board comes out behind the cameras.",
                        "Give the sources in the other order, or exchange the cables."});
  }
  if (!geometry.metres_per_unit) {
    return report.notes.push_back(fmt::format(
        "The calibration does not state its unit. By the board, that is --unit {:.4g}mm.",
        1000 / scale));
  }
  const double percent = 100 * (scale * *geometry.metres_per_unit - 1);
  report.board->scale_error_percent = percent;
  const double scatter = 100 * median_of(pairs, [&](const PairMeasure& pair) {
                           return std::abs(pair.scale / scale - 1);
                         });
  constexpr double most_percent = 1.5;
  if (std::abs(percent) < std::max(most_percent, 5 * scatter / std::sqrt(pairs.size()))) return;
  add_finding(
      report,
      {health::Code::wrong_scale,
       fmt::format("The board comes out {:.1f}% too {}, and so does every distance.",
                   std::abs(percent), percent > 0 ? "large" : "small"),
       "Measure the print and correct --board. If that is right, check --unit, or run `stereoscope "
       "calibrate`."});
}

}  // namespace

void check_on_board(const Board& board, const std::vector<BoardView>& views,
                    const Calibration& calibration, health::Report& report) {
  const std::array eyes{PointRectifier(calibration, 0), PointRectifier(calibration, 1)};
  const StereoGeometry geometry = geometry_of(calibration);
  const int across = calibration.report.vertical ? 0 : 1;
  std::vector<PairMeasure> pairs;
  for (const BoardView& view : views) {
    if (!view.eyes[0] || !view.eyes[1]) continue;
    const std::vector<BoardMatch> matches =
        match_points(board, eyes[0].rectified(*view.eyes[0]), eyes[1].rectified(*view.eyes[1]));
    if (!matches.empty()) pairs.push_back(measure_pair(matches, geometry, across));
  }
  if (pairs.empty()) {
    add_finding(report,
                {health::Code::board_not_found,
                 fmt::format("None of the {} pairs shows {} in both rectified views.", views.size(),
                             to_string(board)),
                 "Hold the whole board still in the middle of both frames, and check --board."});
    return;
  }
  const double typical = median_of(pairs, &PairMeasure::row_error);
  if (const auto wild = std::erase_if(
          pairs, [&](const PairMeasure& pair) { return pair.row_error > 1 + 5 * typical; })) {
    report.notes.push_back(fmt::format(
        "{} of the pairs with the board are left out: it seems to have moved between their frames.",
        wild));
  }
  health::BoardMeasure& measure = report.board.emplace(health::BoardMeasure{pairs.size()});
  double squares = 0;
  for (const PairMeasure& pair : pairs) {
    measure.points += pair.points;
    squares += static_cast<double>(pair.points) * pair.row_error * pair.row_error;
  }
  measure.row_error_px =
      eyes[0].magnification(across) * std::sqrt(squares / static_cast<double>(measure.points));
  if (measure.row_error_px > health::most_vertical_error_px) {
    add_finding(
        report,
        {health::Code::vertical_misalignment,
         fmt::format("The board's points are {:.2f} px out of line between the rectified eyes.",
                     measure.row_error_px),
         "Check that the calibration is for these cameras, or run `stereoscope calibrate`."});
  }
  if (geometry.q) judge_scale(pairs, geometry, report);
}

}  // namespace stereoscope
