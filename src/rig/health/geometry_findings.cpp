#include "rig/health/geometry_findings.hpp"

#include <numbers>
#include <opencv2/core.hpp>

#include "base/log.hpp"
#include "base/statistics.hpp"
#include "rig/health/correction.hpp"

namespace stereoscope::health {
namespace {

constexpr std::string_view swap_remedy =
    "Give the sources in the other order, or exchange the cables.";

std::optional<Finding> judge_parallax(const Matches& matches, const StereoView& view) {
  std::vector<cv::Point2f> shifts;
  for (const Match& match : matches)
    shifts.push_back(view.eyes[1].to_stored(match.right) - view.eyes[0].to_stored(match.left));
  const double unmoved = share_of(shifts, [](cv::Point2f shift) { return cv::norm(shift) < 0.6; });
  const double typical =
      std::hypot(median_of(shifts, &cv::Point2f::x), median_of(shifts, &cv::Point2f::y));
  if (unmoved < 0.85 || typical > 0.1) return std::nullopt;
  return same_camera(
      fmt::format("{:.0f}% of {} matched points lie at the same pixel of both frames.",
                  100 * unmoved, matches.size()));
}

/// The fit that the same points would give if each frame went through the other eye's table.
std::optional<RowFit> fit_exchanged(const Matches& matches, const StereoView& view) {
  Matches exchanged;
  for (const Match& match : matches) {
    const auto left = view.eyes[0].from_stored(view.eyes[1].to_stored(match.right), match.right);
    const auto right = view.eyes[1].from_stored(view.eyes[0].to_stored(match.left), match.left);
    if (left && right) exchanged.push_back({*left, *right});
  }
  return fit_rows(exchanged, view);
}

/// The share of points whose rays meet behind the cameras, of those whose rays clearly meet.
double share_behind(const RowFit& fit, const StereoView& view) {
  const bool columns = fit.alignment.columns;
  const double far = view.geometry ? view.geometry->far_disparity() : 0;
  // Either camera of a vertical rig may be the upper one.
  const double sign = columns && view.geometry && view.geometry->baseline[1] < 0 ? -1 : 1;
  // What has moved the rows may have moved the columns as far.
  const double doubt = 1 + (view.rectified ? fit.alignment.error_px : 0);
  std::vector<double> clear =
      values_of(fit.matches, [&](const Match& m) { return sign * (disparity(m, columns) - far); });
  std::erase_if(clear, [&](double value) { return std::abs(value) < doubt; });
  if (4 * clear.size() < fit.matches.size()) return 0;
  return share_of(clear, [](double value) { return value < 0; });
}

/// From -1 to 1: how regularly the lower of two points has the larger disparity. In most scenes
/// it does, since the ground comes nearer; and turning a camera does not change that.
double ground_trend(const RowFit& fit) {
  const double roll = std::tan(fit.alignment.roll_deg * std::numbers::pi / 180);
  const auto nearness = [&](const Match& m) { return disparity(m, false) - roll * m.left.y; };
  const std::size_t step = fit.matches.size() / 300 + 1;
  double sum = 0;
  double count = 0;
  for (std::size_t i = 0; i < fit.matches.size(); i += step) {
    for (std::size_t j = 0; j < i; j += step) {
      const double nearer = nearness(fit.matches[i]) - nearness(fit.matches[j]);
      const bool lower = fit.matches[i].left.y > fit.matches[j].left.y;
      if (std::abs(nearer) > 1) sum += (nearer > 0) == lower ? 1 : -1;
      ++count;
    }
  }
  return sum / count;
}

std::optional<Finding> judge_exchange(const RowFit& fit, const RowFit& exchanged,
                                      const StereoView& view) {
  const double error = fit.alignment.error_px;
  const double other_error = exchanged.alignment.error_px;
  if (error <= most_vertical_error_px || other_error > error / 3 ||
      share_behind(exchanged, view) > 0.5)
    return std::nullopt;
  return Finding{Code::eyes_swapped,
                 fmt::format("The calibration fits the eyes the other way round: rows differ by "
                             "{:.2f} px now, and by {:.2f} px with left and right exchanged.",
                             error, other_error),
                 std::string(swap_remedy)};
}

/// With no geometry to say where infinity is, cameras that converge put points behind as well.
bool seems_swapped(const RowFit& fit, double behind) {
  if (fit.alignment.columns) return false;
  const double trend = ground_trend(fit);
  log::debug("{:.0f}% of the points lie behind; ground trend {:.2f}", 100 * behind, trend);
  // Frames whose rows line up have been rectified, which seldom leaves them converging.
  const double most_trend = fit.alignment.error_px < 1 ? 0.3 : 0.1;
  return (behind > 0.9 && trend < most_trend) || (behind > 0.6 && trend < -0.3);
}

std::optional<Finding> judge_disparities(const RowFit& fit, const std::optional<RowFit>& exchanged,
                                         const StereoView& view) {
  const bool backwards_rig =
      view.geometry && !view.geometry->vertical() && view.geometry->baseline[0] < 0;
  const bool fits_as_given =
      exchanged && exchanged->alignment.error_px > 2 * fit.alignment.error_px + 0.2;
  if (fits_as_given && !backwards_rig) return std::nullopt;
  const double behind = share_behind(fit, view);
  if (view.geometry ? behind < 0.85 : !seems_swapped(fit, behind)) return std::nullopt;
  std::string remedy(swap_remedy);
  if (backwards_rig) remedy += " The calibration has them the same way round, so swap it too.";
  if (!view.geometry) remedy += " If the cameras turn towards each other, check with --calib.";
  return Finding{Code::eyes_swapped,
                 fmt::format("{:.0f}% of the matched points are shifted the wrong way between the "
                             "eyes, as if they lay behind the cameras.",
                             100 * behind),
                 remedy};
}

std::string misalignment_message(const Alignment& alignment) {
  const bool positive = alignment.offset_px > 0;
  const std::array<std::string_view, 2> ways =
      alignment.columns ? std::array<std::string_view, 2>{"to the left", "to the right"}
                        : std::array<std::string_view, 2>{"higher", "lower"};
  return fmt::format(
      "The eyes' {} are {:.2f} px out of line, and the limit is {} px. The right picture is {:.2f} "
      "px {}, turned {:.2f} degrees {} and {:.2f}% {}. Without that shift, turn and change of "
      "size, the error would be {:.2f} px.",
      alignment.columns ? "columns" : "rows", alignment.error_px, most_vertical_error_px,
      std::abs(alignment.offset_px), ways.at(positive ? 1 : 0), std::abs(alignment.roll_deg),
      alignment.roll_deg > 0 ? "clockwise" : "anticlockwise", std::abs(alignment.scale_percent),
      alignment.scale_percent > 0 ? "larger" : "smaller", alignment.rest_px);
}

std::string misalignment_remedy(const RowFit& fit, const StereoView& view) {
  if (!view.rectified)
    return "Calibrate the rig with `stereoscope calibrate`, and give the file with --calib.";
  if (view.geometry) {
    const std::string doubt = best_turns(fit, view).doubt;
    return doubt.empty() ? "A camera has turned since the calibration. In `stereoscope view`, "
                           "Shift+A corrects that and Ctrl+A saves the correction. Or calibrate "
                           "again with `stereoscope calibrate`."
                         : fmt::format("The calibration may be another rig's: {}. {}", doubt,
                                       other_calibration_advice);
  }
  const Alignment& alignment = fit.alignment;
  const cv::Size size = view.eyes[0].size();
  const double from_scale =
      std::abs(alignment.scale_percent) / 100 * (alignment.columns ? size.width : size.height) / 4;
  if (alignment.rest_px + from_scale > most_vertical_error_px) {
    return fmt::format("A camera that has turned does not explain all of the error. {}",
                       other_calibration_advice);
  }
  return "A camera has turned. Calibrate again with `stereoscope calibrate`.";
}

}  // namespace

Finding same_camera(std::string evidence) {
  return {Code::same_camera, "Both eyes show one camera's view: " + std::move(evidence),
          "Give two different sources, or --split if one holds both eyes."};
}

Findings judge_geometry(const RowFit& fit, const StereoView& view) {
  if (const std::optional<Finding> finding = judge_parallax(fit.matches, view)) return {*finding};
  const std::optional<RowFit> exchanged =
      view.rectified ? fit_exchanged(fit.matches, view) : std::nullopt;
  if (const auto finding = exchanged ? judge_exchange(fit, *exchanged, view) : std::nullopt)
    return {*finding};
  Findings found;
  append(found, judge_disparities(fit, exchanged, view));
  const Alignment& alignment = fit.alignment;
  if (alignment.error_px <= most_vertical_error_px) return found;
  found.push_back({Code::vertical_misalignment, misalignment_message(alignment),
                   misalignment_remedy(fit, view)});
  return found;
}

std::vector<std::string> coverage_notes(const RowFit& fit, const StereoView& view) {
  std::vector<std::string> notes;
  const auto spread = [&](float cv::Point2f::*axis, int length) {
    const std::vector<double> at =
        values_of(fit.matches, [&](const Match& m) { return m.left.*axis; });
    return (quantile(at, 0.95) - quantile(at, 0.05)) / length;
  };
  const double across = spread(&cv::Point2f::x, view.output_sizes[0].width);
  const double down = spread(&cv::Point2f::y, view.output_sizes[0].height);
  if (std::min(across, down) < 0.25) {
    notes.push_back(fmt::format(
        "The matched points span {:.0f}% of the view's width and {:.0f}% of its height. The rest "
        "was not measured.",
        100 * across, 100 * down));
  }
  // Above the limit, the finding says this.
  if (view.geometry && fit.alignment.error_px <= most_vertical_error_px) {
    if (const std::string doubt = best_turns(fit, view).doubt; !doubt.empty()) {
      notes.push_back(fmt::format("Most rows line up, but the calibration is in doubt: {}. {}",
                                  doubt, other_calibration_advice));
    }
  }
  return notes;
}

}  // namespace stereoscope::health
