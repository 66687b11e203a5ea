#include "rig/calibrate/next_steps.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <opencv2/core.hpp>

#include "base/text.hpp"
#include "base/vectors.hpp"

namespace stereoscope::fit {
namespace {

/// The frame's cells, three by three in each of its nine parts.
struct Cells {
  static constexpr int side = 9;

  Cells(const EyeVerdict& eye, const Lens& lens) {
    const cv::Size2d cell(1.0 * eye.frame.width / side, 1.0 * eye.frame.height / side);
    for (const Residual& residual : eye.residuals) {
      filled(std::clamp(static_cast<int>(residual.pixel.y / cell.height), 0, side - 1),
             std::clamp(static_cast<int>(residual.pixel.x / cell.width), 0, side - 1)) = 1;
    }
    // A round fisheye picture leaves the frame's corners black.
    empty.forEach([&](std::uint8_t& flag, const int* at) {
      const auto ray = lens.unproject({(at[1] + 0.5) * cell.width, (at[0] + 0.5) * cell.height});
      const bool lit = ray ? (*ray)[2] > 0 : lens.model == LensModel::pinhole;
      flag = lit && filled(at[0], at[1]) == 0 ? 1 : 0;
    });
  }

  [[nodiscard]] double coverage(cv::Rect part = {0, 0, side, side}) const {
    const int count = cv::countNonZero(filled(part));
    const int all = count + cv::countNonZero(empty(part));
    return all > 0 ? 1.0 * count / all : 1;
  }

  cv::Mat1b filled = cv::Mat1b(side, side, std::uint8_t{0});
  cv::Mat1b empty = cv::Mat1b(side, side, std::uint8_t{0});
};

std::vector<std::string> bare_parts(const Cells& cells) {
  constexpr std::array names{"upper left", "top",        "upper right", "left",       "middle",
                             "right",      "lower left", "bottom",      "lower right"};
  std::vector<std::string> parts;
  for (int part = 0; part < std::ssize(names); ++part) {
    if (cells.coverage({part % 3 * 3, part / 3 * 3, 3, 3}) < 0.5)
      parts.emplace_back(names.at(part));
  }
  return parts;
}

std::vector<cv::Vec3d> normals_of(const Bundle& bundle) {
  return transformed(bundle.views, [](const View& view) {
    return to_affine(view.pose).rotation() * cv::Vec3d(0, 0, 1);
  });
}

/// Over how many degrees the board has leant: 0 is to the sides, 1 up and down.
double lean_deg(const Bundle& bundle, int axis) {
  const auto [least, most] = std::ranges::minmax(transformed(
      normals_of(bundle), [&](const cv::Vec3d& normal) { return std::asin(normal[axis]); }));
  return (most - least) * 180 / CV_PI;
}

/// Empty if it is not.
std::string why_rough(const FitRequest& request, const FitResult& result) {
  const auto is_loose = [](const Estimate& known) { return known.margin > 0.01 * known.value; };
  const ModelScore& score = result.models.front();
  for (const EyeVerdict& eye : result.eyes) {
    if (eye.coverage < 0.5) return "The board has covered less than half of a frame.";
    if (is_loose(eye.focal_length)) return "A focal length is uncertain by over 1%.";
  }
  if (result.baseline && is_loose(*result.baseline)) return "The baseline is uncertain by over 1%.";
  if (score.row_error > 0.5 * pixel_scale(request) ||
      score.reprojection_error > pixel_scale(request))
    return "The board's points fit loosely.";
  return score.reach < enough_reach ? "The lens is not known near the frame's corners." : "";
}

}  // namespace

double pixel_scale(const FitRequest& request) {
  double scale = 1;
  for (const Size frame : request.frames)
    scale = std::max(scale, std::hypot(frame.width, frame.height) / 2000);
  return scale;
}

double widest_tilt_deg(const Bundle& bundle) {
  const std::vector<cv::Vec3d> normals = normals_of(bundle);
  double cosine = 1;
  for (const cv::Vec3d& a : normals) {
    for (const cv::Vec3d& b : normals) cosine = std::min(cosine, a.dot(b));
  }
  return std::acos(std::max(cosine, -1.0)) * 180 / CV_PI;
}

void advise(const FitRequest& request, const Bundle& bundle, FitResult& result) {
  std::vector<std::string>& steps = result.next_steps;
  if (result.models.front().reach < enough_reach) {
    steps.emplace_back(
        "Show the board at the very edges and corners: the lens model does not hold there.");
  }
  for (std::size_t eye = 0; eye < result.eyes.size(); ++eye) {
    const Cells cells(result.eyes[eye], FittedRig(bundle).lenses.at(eye));
    result.eyes[eye].coverage = cells.coverage();
    if (const std::vector<std::string> parts = bare_parts(cells); !parts.empty()) {
      steps.push_back(
          fmt::format("Show the board in these parts of the {}frame: {}.",
                      result.eyes.size() == max_eyes ? fmt::format("{} ", eye_name(eye)) : "",
                      join(parts, ", ")));
    }
  }
  constexpr double enough_lean_deg = 35;
  if (lean_deg(bundle, 0) < enough_lean_deg)
    steps.emplace_back("Turn the board to the left and to the right, by about 30 degrees.");
  if (lean_deg(bundle, 1) < enough_lean_deg)
    steps.emplace_back("Tilt the board up and down, by about 30 degrees.");
  if (result.board_distances[1] < 1.5 * result.board_distances[0])
    steps.emplace_back("Hold the board both nearer and farther.");
  constexpr std::size_t enough_views = 20;
  const std::size_t views = result.baseline ? result.pairs_used : result.eyes.front().views;
  if (views < enough_views)
    steps.push_back(fmt::format("Take {} more views.", enough_views - views));
  const std::size_t apart =
      std::ranges::count(result.dropped, DropReason::not_simultaneous, &DroppedView::reason);
  const bool many_apart = 3 * apart > result.pairs_used;
  if (many_apart) {
    steps.insert(steps.begin(),
                 fmt::format("The eyes disagree in {} of {} pairs. Check that those are paired "
                             "rightly, with the left eye first, and hold the board still.",
                             apart, apart + result.pairs_used));
  }
  const std::string reason = why_rough(request, result);
  const bool rough = many_apart || !reason.empty();
  if (rough && steps.empty())
    steps.emplace_back("Use a larger, flatter board, give it more light, and hold it still.");
  if (rough && !many_apart) steps.front().insert(0, reason + ' ');
  result.verdict = rough ? FitVerdict::rough : FitVerdict::good;
}

}  // namespace stereoscope::fit
