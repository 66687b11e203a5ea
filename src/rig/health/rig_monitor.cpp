#include "rig/health/rig_monitor.hpp"

#include "io/calib/saved_rig.hpp"
#include "rig/geometry/rectified_rig.hpp"
#include "rig/health/correction.hpp"
#include "rig/health/geometry_findings.hpp"
#include "rig/health/measure_failure.hpp"

namespace stereoscope::health {
namespace {

/// Sentences; empty if a knock explains what was corrected.
std::string warning_for(const Correction& correction, const RowFit& fit, const StereoView& view) {
  for (const Finding& finding : judge_geometry(fit, view)) {
    if (finding.code != Code::vertical_misalignment)
      return fmt::format("Do not trust this correction. {} {}", finding.message, finding.remedy);
  }
  if (correction.doubt.empty()) return {};
  return fmt::format("The calibration may be from another rig, and distances wrong: {}. {}",
                     correction.doubt, other_calibration_advice);
}

}  // namespace

struct RigMonitor::State {
  RigSetup setup;  ///< With the rig in use, and without its tables, which are large.
  StereoView view;
  std::string why_not;
  std::shared_ptr<const RectifiedRig> given;
  std::optional<RowFit> fit;
  MeasureFailure failure;  ///< Why there is no fit.
  std::string doubt;
};

RigMonitor::RigMonitor(RigSetup setup) {
  StereoView view(setup);
  std::string why_not = why_not_correctable(setup);
  std::shared_ptr<const RectifiedRig> given = setup.calibration ? setup.calibration->rig : nullptr;
  if (setup.calibration) setup.calibration->tables.clear();
  state_ = std::make_unique<State>(
      State{std::move(setup), std::move(view), std::move(why_not), std::move(given)});
}

RigMonitor::~RigMonitor() = default;

std::string RigMonitor::why_not_correctable(const RigSetup& setup) {
  if (setup.source.eyes.size() < max_eyes)
    return "one eye has nothing to line up with. Give two sources, or --split.";
  if (!setup.calibration) return "there is no calibration to correct. Give --calib.";
  if (!setup.calibration->rig)
    return "remap tables do not describe the cameras, so they cannot be corrected. Give --calib "
           "instead of --maps.";
  if (!geometry_of(setup.calibration))
    return "the calibration does not put the cameras side by side. Calibrate them as a pair.";
  return {};
}

Measurement RigMonitor::measure(const PairCopy& pair, std::size_t index) {
  const StereoView& view = state_->view;
  std::optional<RowFit>& fit = state_->fit;
  fit.reset();
  const StoredPictures stored{StoredPicture(pair.view(0)), StoredPicture(pair.view(1))};
  const Pictures pictures{view.eyes[0].render(stored[0].grey), view.eyes[1].render(stored[1].grey)};
  const bool copies = are_copies(stored);
  const Matches matches = copies ? Matches() : refine(pictures, match_features(pictures));
  fit = fit_rows(matches, view);
  Measurement measurement{index};
  if (!fit) {
    state_->failure = copies ? MeasureFailure{std::string(copies_cause), same_camera({}).remedy}
                             : explain_failure(stored, matches.size());
    measurement.why_no_alignment = state_->failure.cause;
    return measurement;
  }
  measurement.alignment = fit->alignment;
  for (const Match& match : fit->matches) {
    const cv::Point2f right = view.right_output(match.right);
    measurement.marks.push_back(
        {{{{match.left.x, match.left.y}, {right.x, right.y}}},
         static_cast<float>(row_difference(match, fit->alignment.columns))});
  }
  return measurement;
}

std::vector<RemapTable> RigMonitor::use(std::shared_ptr<const RectifiedRig> rig) {
  RigSetup setup = state_->setup;
  for (std::size_t eye = 0; eye < max_eyes; ++eye)
    setup.calibration->tables.push_back(rig->table(eye));
  setup.calibration->rig = std::move(rig);
  state_->view = StereoView(setup);
  state_->fit.reset();
  state_->failure = {};
  state_->setup.calibration->rig = setup.calibration->rig;
  return std::move(setup.calibration->tables);
}

std::shared_ptr<const RectifiedRig> RigMonitor::rig() const {
  return state_->setup.calibration ? state_->setup.calibration->rig : nullptr;
}

bool RigMonitor::corrected() const { return rig() != state_->given; }

const std::string& RigMonitor::doubt() const { return state_->doubt; }

RigMonitor::Change RigMonitor::correct() {
  if (!state_->why_not.empty()) throw Error("{}", state_->why_not);
  if (!state_->fit) {
    const MeasureFailure& why = state_->failure;
    if (why.cause.empty()) throw Error("no pair has been measured yet. Try again.");
    throw Error("no correction can be found: {}. {}", why.cause, why.remedy);
  }
  const double before = state_->fit->alignment.error_px;
  const Correction correction = find_correction(*state_->fit, state_->view);
  std::string warning = warning_for(correction, *state_->fit, state_->view);
  const cv::Vec3d& turn = correction.relative_deg;
  Change change{
      use(std::make_shared<RectifiedRig>(rig()->turned(correction.turns))),
      fmt::format("corrected pitch by {:+.2f} deg, yaw by {:+.2f} and roll by {:+.2f}: the "
                  "vertical error goes from {:.2f} px to {:.2f}",
                  turn[0], turn[1], turn[2], before, correction.error_px)};
  // A small correction on top of a doubted one does not clear it.
  if (!warning.empty()) state_->doubt = std::move(warning);
  return change;
}

void RigMonitor::need_correction(std::string_view verb) const {
  if (!state_->why_not.empty()) throw Error("{}", state_->why_not);
  if (!corrected()) throw Error("there is no correction to {}. Apply one first.", verb);
}

RigMonitor::Change RigMonitor::undo() {
  need_correction("undo");
  Change change{use(state_->given), "undid the correction"};
  state_->doubt.clear();
  return change;
}

std::filesystem::path RigMonitor::save(const std::filesystem::path& folder) const {
  need_correction("save");
  return save_as_new_file(*rig(), folder);
}

}  // namespace stereoscope::health
