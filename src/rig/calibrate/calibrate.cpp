#include "rig/calibrate/calibrate.hpp"

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "base/log.hpp"
#include "base/statistics.hpp"
#include "base/vectors.hpp"
#include "os/thread.hpp"
#include "rig/calibrate/judgement.hpp"
#include "rig/calibrate/lens_terms.hpp"
#include "rig/calibrate/next_steps.hpp"
#include "rig/calibrate/view_choice.hpp"

namespace stereoscope {
namespace fit {
namespace {

/// What `work` gives for each item, each on a thread of its own.
template <typename Items, typename Work>
auto side_by_side(const Items& items, const Work& work) {
  auto tasks = transformed(items, [&](const auto& item) { return start_task(work, item); });
  std::vector<decltype(tasks.front().get())> results;
  for (auto& task : tasks) results.push_back(task.get());
  return results;
}

struct Adjusted {
  Bundle bundle;
  std::optional<double> cost;  ///< Nothing if the model cannot fit.
};

struct Scored {
  Trial trial;
  ModelScore score;
  double badness = 0;
};

/// The lowest is chosen. Rows matter most, and the reprojection error covers what rows cannot show.
double badness_of(const Trial& trial, const ModelScore& score, const FitRequest& request) {
  double badness =
      std::sqrt(score.reprojection_error * score.wide_row_error.value_or(score.reprojection_error));
  if (score.model == FitModel::pinhole8) badness *= 1.001;  // A tie goes to fewer terms.
  // On a lens that is no fisheye, eight terms can do all that this model can, and decentring too.
  if (score.model == FitModel::equidistant &&
      std::ranges::count(request.models, FitModel::pinhole8) > 0 &&
      corner_radius(FittedRig(trial.bundle).lenses[0], request.frames[0]) < 0.9)
    badness *= 1.05;
  // So far out, a pinhole's terms bend away just past the last corner, where no view can show it.
  if (FittedRig(trial.bundle).lenses[0].model == LensModel::pinhole &&
      widest_corner(trial.bundle, 0) > 65 * CV_PI / 180)
    badness *= 1.3;
  return badness * (1 + std::max(0.0, enough_reach - score.reach) / 4);
}

/// A finder's bias on small, steep squares sets a floor under what is known of a length.
Estimate with_least_margin(Estimate known) {
  constexpr double least_share = 0.0005;
  known.margin = std::max(known.margin, least_share * known.value);
  return known;
}

/// Kalibr takes no other.
bool has_sound_terms(const Bundle& bundle) {
  return std::ranges::all_of(FittedRig(bundle).lenses, [](const Lens& lens) {
    return lens.alpha >= 0 && lens.alpha <= 1 && lens.xi > -1;
  });
}

class Calibrator {
 public:
  Calibrator(const FitRequest& request, const FitProgress& progress, const std::stop_token& stop)
      : request_(request), progress_(progress), stop_(stop) {}

  FitResult run(const std::vector<BoardView>& given) {
    result_.views_given = given.size();
    const std::vector<BoardView> views = choose_views(request_, given, result_.dropped);
    unchosen_ = result_.dropped;
    if (start(views) && sift()) choose_model();
    std::ranges::stable_sort(result_.dropped, {}, &DroppedView::index);
    std::erase_if(result_.renumbered, [&](std::size_t index) {
      return std::ranges::count(result_.dropped, index, &DroppedView::index) > 0;
    });
    return result_;
  }

 private:
  [[nodiscard]] bool stereo() const { return request_.frames.size() == max_eyes; }

  void reached(double share) const {
    if (stop_.stop_requested()) throw Error("interrupted before the calibration was done.");
    if (progress_) progress_(share);
  }

  bool passes(health::Findings findings) {
    result_.findings = std::move(findings);
    return result_.findings.empty();
  }

  /// Each eye alone, and then both, with the one model that suits any lens.
  bool start(const std::vector<BoardView>& views) {
    const auto eyes_of = [](const BoardView& view) {
      return std::array{view.eyes[0].has_value(), view.eyes[1].has_value()};
    };
    if (!passes(judge_counts(request_, transformed(views, eyes_of), result_))) return false;
    reached(0);
    const auto fits =
        side_by_side(stereo() ? std::vector<std::size_t>{0, 1} : std::vector<std::size_t>{0},
                     [&](std::size_t eye) { return fit_alone(request_, views, eye, stop_); });
    reached(0.3);
    std::vector<LoneFit> eyes;
    for (const std::optional<LoneFit>& fit : fits) {
      if (!passes(judge_eye(request_, fit, eyes.size()))) return false;
      eyes.push_back(*fit);
    }
    guess_ = join_eyes(request_, views, eyes);
    result_.renumbered = guess_.renumbered;
    return !stereo() || passes(judge_guess(guess_));
  }

  bool take_review(const Bundle& bundle) {
    review_ = review(bundle, guess_.candidates);
    log::debug("with {}: noise {:.3f} px, strain {:.3f} px, correlation {:.2f}, {} views dropped",
               name_of(bundle.model), review_.noise, review_.strain, review_.correlation,
               review_.dropped.size());
    result_.dropped = unchosen_;
    result_.dropped.insert(result_.dropped.end(), review_.dropped.begin(), review_.dropped.end());
    const auto eyes_of = [](const View& view) { return std::array{sees(view, 0), sees(view, 1)}; };
    return passes(judge_counts(request_, transformed(review_.views, eyes_of), result_));
  }

  [[nodiscard]] Adjusted on_reviewed_views(Bundle bundle) const {
    bundle.views = review_.views;
    bundle.correlation = review_.correlation;
    const std::optional<double> cost = adjust(bundle, stop_);
    return {bundle, cost};
  }

  /// Settles which views count. The model that fits best has the last word, so that no view is
  /// blamed for a model's faults.
  bool sift() {
    adjust(guess_.bundle, stop_);
    reached(0.4);
    if (!take_review(guess_.bundle)) return false;
    const Adjusted general = on_reviewed_views(guess_.bundle);
    reached(0.5);
    models_ = side_by_side(request_.models, [&](FitModel model) -> Adjusted {
      std::optional<Bundle> bundle = with_model(general.bundle, model, request_);
      if (!bundle) return {};
      const std::optional<double> cost = adjust(*bundle, stop_);
      return {*bundle, cost};
    });
    std::erase_if(models_, [](const Adjusted& model) { return !model.cost; });
    reached(0.7);
    const Adjusted* best = &general;
    for (const Adjusted& model : models_) {
      if (model.cost < best->cost) best = &model;
    }
    return take_review(best->bundle) && passes(judge_review(request_, review_));
  }

  [[nodiscard]] std::optional<Scored> finish(const Adjusted& model) const {
    auto [bundle, cost] = on_reviewed_views(model.bundle);
    if (!cost) return std::nullopt;
    if (stereo()) {
      // Lenses that differ resist by more than chance allows.
      constexpr double most_resistance = 16;
      Bundle twins = bundle;
      add_twin_priors(twins, request_);
      const std::optional<double> twins_cost = adjust(twins, stop_);
      if (twins_cost && *twins_cost < *cost + most_resistance) bundle = std::move(twins);
    }
    const std::optional<Firmness> firmness = firmness_of(bundle);
    if (!firmness || !has_sound_terms(bundle)) return std::nullopt;
    const Trial trial{bundle, *firmness};
    const ModelScore score = score_of(trial, request_);
    return Scored{trial, score, badness_of(trial, score, request_)};
  }

  void choose_model() {
    reached(0.8);
    std::vector<Scored> ranked;
    for (const std::optional<Scored>& scored :
         side_by_side(models_, [&](const Adjusted& model) { return finish(model); })) {
      if (scored && std::isfinite(scored->badness)) ranked.push_back(*scored);
    }
    reached(1);
    if (ranked.empty()) return result_.findings.push_back(no_model_fits(request_));
    std::ranges::sort(ranked, {}, &Scored::badness);
    result_.models = transformed(ranked, &Scored::score);
    const Trial& best = ranked.front().trial;
    measure(best);
    advise(request_, best.bundle, result_);
    if (!passes(judge_fit(request_, best.bundle, result_))) {
      result_.verdict = FitVerdict::refused;
      return;
    }
    const FittedRig fitted(best.bundle);
    StereoRig& rig = result_.rig.emplace(StereoRig{.files = "the new calibration", .unit = 1});
    for (std::size_t eye = 0; eye < request_.frames.size(); ++eye)
      rig.cameras.push_back(
          {std::string(eye_name(eye)), fitted.lenses.at(eye), request_.frames[eye]});
    if (stereo()) rig.left_to_right = fitted.left_to_right;
  }

  [[nodiscard]] EyeVerdict measure_eye(const Trial& trial, std::size_t eye) const {
    const auto of_lens = [&](const auto& quantity) {
      return estimate(trial, [&](const FittedRig& rig) { return quantity(rig.lenses.at(eye)); });
    };
    EyeVerdict verdict{.frame = request_.frames[eye],
                       .focal_length = with_least_margin(
                           of_lens([](const Lens& lens) { return lens.focal_lengths()[0]; })),
                       .centre_x = of_lens([](const Lens& lens) { return lens.matrix(0, 2); }),
                       .centre_y = of_lens([](const Lens& lens) { return lens.matrix(1, 2); })};
    const FittedRig rig(trial.bundle);
    for (const View& view : trial.bundle.views) {
      const std::vector<Residual> residuals = rig.residuals(view, eye);
      verdict.residuals.insert(verdict.residuals.end(), residuals.begin(), residuals.end());
      verdict.views += residuals.empty() ? 0 : 1;
    }
    return verdict;
  }

  void measure(const Trial& trial) {
    const Bundle& bundle = trial.bundle;
    for (std::size_t eye = 0; eye < request_.frames.size(); ++eye)
      result_.eyes.push_back(measure_eye(trial, eye));
    std::vector<double> heights;
    std::vector<double> distances;
    for (const View& view : bundle.views) {
      distances.push_back(cv::norm(to_affine(view.pose).translation()));
      for (const Corner& corner : view.corners)
        heights.push_back(shaped(bundle.shared.val, corner.place)[2]);
    }
    result_.board_bend = std::ranges::max(heights) - std::ranges::min(heights);
    result_.board_distances = {std::ranges::min(distances), std::ranges::max(distances)};
    if (!stereo()) return;
    result_.pairs_used = std::ranges::count_if(bundle.views, is_pair);
    result_.baseline = with_least_margin(estimate(
        trial, [](const FittedRig& rig) { return cv::norm(rig.left_to_right.translation()); }));
    result_.depth_errors = depth_errors(trial, request_);
  }

  const FitRequest& request_;
  const FitProgress& progress_;
  const std::stop_token& stop_;
  FitResult result_;
  std::vector<DroppedView> unchosen_;
  FirstGuess guess_;
  Review review_;
  std::vector<Adjusted> models_;
};

}  // namespace
}  // namespace fit

FitResult calibrate(const FitRequest& request, const std::vector<BoardView>& views,
                    const FitProgress& progress, const std::stop_token& stop) {
  return fit::Calibrator(request, progress, stop).run(views);
}

}  // namespace stereoscope
