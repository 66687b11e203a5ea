#pragma once

#include <functional>
#include <stereoscope/calibrate_options.hpp>
#include <stop_token>
#include <string>
#include <vector>

#include "rig/calibrate/board_view.hpp"
#include "rig/geometry/rig.hpp"
#include "rig/health/finding.hpp"

// From views of a board to a calibration and a verdict on it. See docs/calibrate.md.
namespace stereoscope {

/// With fewer different views in an eye, there is no calibration.
inline constexpr std::size_t least_views = 5;
/// More add time and little else, so a varied choice is made.
inline constexpr std::size_t most_views = 80;

struct FitRequest {
  Board board;
  std::vector<Size> frames;      ///< Upright, one an eye.
  std::vector<FitModel> models;  ///< To choose among.
};

/// A value, and how far the truth may lie from it in 19 cases of 20.
struct Estimate {
  double value = 0;
  double margin = 0;
};

/// A corner as it was found, and from there to where the calibration puts it.
struct Residual {
  cv::Point2d pixel;
  cv::Point2d error;
};

struct EyeVerdict {
  Size frame;
  std::size_t views = 0;
  Estimate focal_length;  ///< Pixels to a radian, at the centre.
  Estimate centre_x;
  Estimate centre_y;
  double coverage = 0;  ///< The share of the frame that has corners.
  std::vector<Residual> residuals;
};

/// Root mean squares on views that were left out of the fit, in pixels of the frames.
struct ModelScore {
  FitModel model = FitModel::pinhole5;
  double reprojection_error = 0;
  std::optional<double> row_error;  ///< Nothing for a lone camera.
  double reach = 1;  ///< The share of the way to the frame's corners for which the model holds.
  /// With corners out to 75 degrees, where a model that bends away shows. It guides the choice.
  std::optional<double> wide_row_error;
};

inline constexpr double enough_reach = 0.9;

/// In metres.
struct DepthError {
  double distance = 0;
  double from_calibration = 0;  ///< In 19 cases of 20.
  double from_matching = 0;     ///< For `matching_error_px` of disparity.
};
inline constexpr double matching_error_px = 0.25;

enum class DropReason { no_board, repeated, surplus, blurred, misfit, not_simultaneous };
constexpr Names<6> enum_names(DropReason /*tag*/) {
  return {"no-board", "repeated", "surplus", "blurred", "misfit", "not-simultaneous"};
}

struct DroppedView {
  std::size_t index = 0;
  std::optional<std::size_t> eye;  ///< Nothing for the whole pair.
  DropReason reason = DropReason::no_board;
};

/// `rough` is usable, and more views would make it clearly better.
enum class FitVerdict { good, rough, refused };
constexpr Names<3> enum_names(FitVerdict /*tag*/) { return {"good", "rough", "refused"}; }

struct FitResult {
  FitVerdict verdict = FitVerdict::refused;
  /// Lenses, sizes and pose, in metres, with no rectification. Nothing if it is refused.
  std::optional<StereoRig> rig;
  health::Findings findings;            ///< Why it is refused.
  std::vector<std::string> next_steps;  ///< What to capture next, the most useful first.

  std::size_t views_given = 0;
  std::size_t pairs_used = 0;  ///< Those in which both eyes tie the cameras together.
  std::vector<DroppedView> dropped;
  std::vector<std::size_t> renumbered;  ///< Pairs whose eyes found the board turned differently.

  // These are empty if it was refused before the fit.
  std::vector<ModelScore> models;  ///< The chosen one comes first.
  std::vector<EyeVerdict> eyes;
  std::optional<Estimate> baseline;  ///< In metres.
  std::vector<DepthError> depth_errors;
  double board_bend = 0;                    ///< Metres between its highest and lowest point.
  std::array<double, 2> board_distances{};  ///< The nearest and the farthest view's, in metres.
};

/// Gets the share of the work that is done, on any one thread at a time.
using FitProgress = std::function<void(double)>;

/// Takes a few seconds, on several threads. Views that cannot give a good calibration are a
/// result, not an error. Throws if the build has no Ceres, or when `stop` is requested.
FitResult calibrate(const FitRequest& request, const std::vector<BoardView>& views,
                    const FitProgress& progress = {}, const std::stop_token& stop = {});

}  // namespace stereoscope
