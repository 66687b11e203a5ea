#include "rig/calibrate/judgement.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/statistics.hpp"
#include "base/text.hpp"
#include "base/vectors.hpp"
#include "rig/calibrate/next_steps.hpp"

namespace stereoscope::fit {
namespace {

using health::Code;
using health::Finding;
using health::Findings;

constexpr std::size_t least_pairs = 3;
constexpr const char* vary_the_views =
    "Take 20 or more views. Tilt the board by about 30 degrees each way, hold it near and far, and "
    "move it into every corner of the frames.";
constexpr const char* check_the_board =
    "Check --board against the print: columns before rows, and each length. Use a flat, stiff "
    "board.";

std::string in_eye(const FitRequest& request, std::size_t eye) {
  return request.frames.size() == max_eyes ? fmt::format(" in the {} eye", eye_name(eye)) : "";
}

std::size_t count_dropped(const std::vector<DroppedView>& dropped, DropReason reason) {
  return std::ranges::count(dropped, reason, &DroppedView::reason);
}

Finding pairs_disagree(const std::string& evidence) {
  return {Code::pairs_disagree, "The eyes do not see the board in one place: " + evidence + '.',
          "Check that the frames are paired rightly and that the cameras are fixed to each other. "
          "If they have no common trigger, rest the board on something for each view."};
}

Finding too_uncertain(const std::string& what, const Estimate& known) {
  const double share = known.margin / std::abs(known.value);
  return {Code::similar_views,
          fmt::format("The views are too alike to determine the {}{}.", what,
                      share < 1 ? fmt::format(": it is uncertain by {:.0f}%", 100 * share) : ""),
          vary_the_views};
}

bool is_within(const Estimate& known, double share) {
  return known.margin <= share * std::abs(known.value);
}

std::optional<Finding> judge_pose(const FittedRig& rig) {
  const cv::Vec3d right = rig.left_to_right.inv().translation();
  const double baseline = cv::norm(right);
  // The limits within which our readers believe a file's unit.
  if (baseline < 0.001 || baseline > 5) {
    return Finding{Code::wrong_board,
                   fmt::format("This board's size makes the baseline {:.3g} m.", baseline),
                   "Check the lengths in --board, and their units."};
  }
  if (right[0] > -std::abs(right[1])) return std::nullopt;
  return Finding{
      Code::eyes_swapped,
      fmt::format("The second camera stands {:.1f} mm to the left of the first.", -1000 * right[0]),
      "Give the sources in the other order, or exchange the cables. If the cameras hang upside "
      "down, give --rotate 180 instead."};
}

}  // namespace

Findings judge_counts(const FitRequest& request,
                      const std::vector<std::array<bool, max_eyes>>& views,
                      const FitResult& result) {
  const std::size_t repeated = count_dropped(result.dropped, DropReason::repeated);
  for (std::size_t eye = 0; eye < request.frames.size(); ++eye) {
    const std::size_t count =
        std::ranges::count_if(views, [&](const auto& view) { return view.at(eye); });
    if (count >= least_views) continue;
    if (count == 0) {
      return {{Code::board_not_found,
               fmt::format("{} was not found{} in any of {} views.", to_string(request.board),
                           in_eye(request, eye), result.views_given),
               "Check --board against the print: a chessboard is counted by its inner corners. "
               "Check that the frames show it sharp, evenly lit and with a light margin."}};
    }
    if (count + repeated >= least_views) {
      return {{Code::similar_views,
               fmt::format("{} views repeat another. That leaves {}{}, and a calibration needs {}.",
                           repeated, count, in_eye(request, eye), least_views),
               vary_the_views}};
    }
    return {{Code::too_few_views,
             fmt::format("The board is usable{} in {} of {} views, and a calibration needs {}.",
                         in_eye(request, eye), count, result.views_given, least_views),
             vary_the_views}};
  }
  const std::size_t pairs = std::ranges::count(views, std::array{true, true});
  const std::size_t apart = count_dropped(result.dropped, DropReason::not_simultaneous);
  if (request.frames.size() < max_eyes || pairs >= least_pairs) return {};
  if (pairs + apart >= least_pairs)
    return {pairs_disagree(fmt::format("only {} of {} pairs agree", pairs, pairs + apart))};
  return {{Code::too_few_views,
           fmt::format("Both eyes see the board in {} of {} views, and a calibration needs {}.",
                       pairs, result.views_given, least_pairs),
           "Take 10 or more views with the board in both frames."}};
}

Findings judge_eye(const FitRequest& request, const std::optional<LoneFit>& fit, std::size_t eye) {
  if (!fit || fit->noise > 2 * pixel_scale(request)) {
    return {{Code::wrong_board,
             fmt::format("No lens model fits {} to the points that were found{}{}.",
                         to_string(request.board), in_eye(request, eye),
                         fit ? fmt::format(": the best fit is {:.1f} px off", fit->noise) : ""),
             check_the_board}};
  }
  const std::optional<Firmness> firmness = firmness_of(fit->bundle);
  const Estimate focal =
      firmness ? estimate({fit->bundle, *firmness},
                          [](const FittedRig& rig) { return rig.lenses[0].focal_lengths()[0]; })
               : Estimate{1, 1};
  if (!is_within(focal, 0.3)) return {too_uncertain("focal length" + in_eye(request, eye), focal)};
  if (const double tilt = widest_tilt_deg(fit->bundle); tilt < 8) {
    return {{Code::similar_views,
             fmt::format("The board faces the same way in all views{}, within {:.0f} degrees, so "
                         "the focal length cannot be determined.",
                         in_eye(request, eye), std::ceil(tilt)),
             vary_the_views}};
  }
  return {};
}

Findings judge_guess(const FirstGuess& guess) {
  if (!(guess.disagreement < 0.1))
    return {pairs_disagree("the pairs disagree on where one camera is, seen from the other")};
  const double distance = median_of(guess.bundle.views, [](const View& view) {
    return cv::norm(to_affine(view.pose).translation());
  });
  if (cv::norm(FittedRig(guess.bundle).left_to_right.translation()) > 1e-3 * distance) return {};
  return {{Code::same_camera, "Both eyes see the board from the same place.",
           "Give two different sources, or --split if one frame holds both eyes."}};
}

Findings judge_review(const FitRequest& request, const Review& review) {
  if (review.strain < std::max(0.7 * pixel_scale(request), 2 * review.noise)) return {};
  return {pairs_disagree(fmt::format(
      "the fit's error is {:.2f} px for each eye alone, but {:.2f} px for both together",
      review.noise, std::hypot(review.noise, review.strain)))};
}

Finding no_model_fits(const FitRequest& request) {
  const auto names =
      transformed(request.models, [](FitModel model) { return std::string(name_of(model)); });
  return {Code::poor_fit, fmt::format("These lenses are too wide for {}.", join(names, " or ")),
          "Leave out --model and --lens-model."};
}

Findings judge_fit(const FitRequest& request, const Bundle& bundle, const FitResult& result) {
  // First, as a model that cannot fit makes everything else look wrong too.
  const ModelScore& score = result.models.front();
  const double scale = pixel_scale(request);
  if (!(score.reprojection_error < 1.5 * scale) || score.row_error > scale) {
    return {
        {Code::poor_fit,
         fmt::format(
             "On views that the fit did not use, the {} lens model has a reprojection error of "
             "{:.2f} px{}.",
             name_of(score.model), score.reprojection_error,
             score.row_error ? fmt::format(" and a row error of {:.2f} px", *score.row_error) : ""),
         fmt::format("{}{} Hold it still, take more views, and lock the focus.",
                     request.models.size() < 3 ? "Leave out --model and --lens-model. " : "",
                     check_the_board)}};
  }
  const double stretch = 2 * std::hypot(bundle.shared[stretch_at], bundle.shared[stretch_at + 1]);
  if (stretch > 0.02) {
    return {{Code::wrong_board,
             fmt::format("The real board is {:.0f}% longer one way than {} says.", 100 * stretch,
                         to_string(request.board)),
             "Measure the print both ways, and print it again at 100%, not fitted to the page."}};
  }
  constexpr double most_uncertain = 0.05;
  for (std::size_t eye = 0; eye < result.eyes.size(); ++eye) {
    if (const Estimate& focal = result.eyes[eye].focal_length; !is_within(focal, most_uncertain))
      return {too_uncertain("focal length" + in_eye(request, eye), focal)};
  }
  if (result.baseline && !is_within(*result.baseline, most_uncertain))
    return {too_uncertain("baseline", *result.baseline)};
  Findings findings;
  if (result.baseline) health::append(findings, judge_pose(FittedRig(bundle)));
  return findings;
}

}  // namespace stereoscope::fit
