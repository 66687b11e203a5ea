#pragma once

#include "rig/calibrate/held_out.hpp"
#include "rig/calibrate/review.hpp"

// What is wrong with the views or the fit, and what to do about it. Each stage of `calibrate` ends
// it if there is a finding.
namespace stereoscope::fit {

/// Of the views that are left, each with a flag for either eye. `result` has those that are not.
health::Findings judge_counts(const FitRequest& request,
                              const std::vector<std::array<bool, max_eyes>>& views,
                              const FitResult& result);
health::Findings judge_eye(const FitRequest& request, const std::optional<LoneFit>& fit,
                           std::size_t eye);
health::Findings judge_guess(const FirstGuess& guess);
health::Findings judge_review(const FitRequest& request, const Review& review);
/// For models of which none could be fitted.
health::Finding no_model_fits(const FitRequest& request);
/// `result` has the figures.
health::Findings judge_fit(const FitRequest& request, const Bundle& bundle,
                           const FitResult& result);

}  // namespace stereoscope::fit
