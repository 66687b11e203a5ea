#include "rig/health/rig_check.hpp"

#include <opencv2/imgproc.hpp>

#include "rig/health/geometry_findings.hpp"
#include "rig/health/measure_failure.hpp"
#include "rig/health/mosaic.hpp"
#include "rig/health/motion_log.hpp"
#include "rig/health/photometry.hpp"

namespace stereoscope::health {
namespace {

constexpr std::size_t most_kept = 6;

bool has(const Findings& findings, Code code) {
  return std::ranges::count(findings, code, &Finding::code) > 0;
}

/// Nothing unless most frames have some fault. It is the first one's that counts, since a wrong
/// format starts the later ones in mid-row.
Findings format_faults(const std::vector<PairCopy>& pairs, std::size_t eye, FormatSource from) {
  Findings first;
  std::size_t sound = 0;
  for (const PairCopy& pair : pairs) {
    const RawView frame = pair.view(eye);
    const Findings faults =
        judge_format({frame.data, frame.format.used_bytes()}, frame.format, from);
    sound += faults.empty() ? 1 : 0;
    if (2 * sound >= pairs.size()) return {};
    if (first.empty()) first = faults;
  }
  return first;
}

/// What the kept pairs show, eye against eye.
struct PairEvidence {
  Matches matches;
  EyeComparison comparison;
  std::size_t copies = 0;
  std::vector<double> errors_px;         ///< Of each pair that was measured.
  std::vector<MeasureFailure> failures;  ///< Of each pair that gave no matches.

  void add(const StoredPictures& stored, const StereoView& view) {
    Pictures pictures{view.eyes[0].render(stored[0].grey), view.eyes[1].render(stored[1].grey)};
    const Matches rough = match_features(pictures);
    Matches as_stored;
    for (const Match& match : rough)
      as_stored.push_back(
          {view.eyes[0].to_stored(match.left), view.eyes[1].to_stored(match.right)});
    // Blur in one eye alone shifts what is tracked there, and would pass for misalignment.
    if (const double blur = comparison.add(stored, as_stored); blur != 0) {
      cv::Mat1b& sharper = pictures.at(blur > 0 ? 0 : 1).grey;
      cv::GaussianBlur(sharper, sharper, {}, std::abs(blur));
    }
    const Matches fine = refine(pictures, rough);
    if (const std::optional<RowFit> fit = fit_rows(fine, view)) {
      matches.insert(matches.end(), fit->matches.begin(), fit->matches.end());
      errors_px.push_back(fit->alignment.error_px);
    } else {
      failures.push_back(explain_failure(stored, fine.size()));
    }
    copies += are_copies(stored) ? 1 : 0;
  }

  [[nodiscard]] const MeasureFailure& commonest_failure() const {
    return *std::ranges::max_element(failures, {}, [&](const MeasureFailure& one) {
      return std::ranges::count(failures, one.remedy, &MeasureFailure::remedy);
    });
  }
};

}  // namespace

RigCheck::RigCheck(RigSetup setup, FormatSource format_source, std::optional<SizeMisfit> misfit)
    : eyes_(setup.source.eyes.size()), format_source_(format_source), misfit_(std::move(misfit)) {
  if (setup.calibration && setup.calibration->report.likely_misfit) {
    misfit_ = setup.calibration->report.likely_misfit;
    setup.calibration.reset();
  }
  if (eyes_ < max_eyes) return;
  view_ = std::make_unique<StereoView>(setup);
  motion_ = std::make_unique<MotionLog>(*view_);
}

RigCheck::~RigCheck() = default;

void RigCheck::add(const FramePair& pair) {
  if (motion_) motion_->add(pair);
  if (pairs_++ % keep_every_ != 0) return;
  // The run's length is not known, so every other pair goes whenever there are too many.
  if (kept_.size() == most_kept) {
    for (std::size_t i = 1; i < most_kept / 2; ++i) std::swap(kept_[i], kept_[2 * i]);
    kept_.resize(most_kept / 2);
    keep_every_ *= 2;
  }
  kept_.emplace_back().assign(pair);
}

Findings RigCheck::format_findings() const {
  Findings found;
  for (std::size_t eye = 0; eye < eyes_; ++eye) {
    for (Finding finding : format_faults(kept_, eye, format_source_)) {
      finding.message = fmt::format("In the {} eye, {}", eye_name(eye), finding.message);
      const auto earlier = std::ranges::find(found, finding.code, &Finding::code);
      if (earlier == found.end()) {
        found.push_back(finding);
      } else if (earlier->remedy == finding.remedy) {
        earlier->message += " The right eye has the same fault.";
      } else {
        earlier->message += ' ' + finding.message;
        earlier->remedy += " For the right eye: " + finding.remedy;
      }
    }
  }
  return found;
}

void RigCheck::judge_pictures(Report& report) const {
  std::vector<MosaicEvidence> mosaics(eyes_);
  std::vector<std::vector<ClippedShares>> clipped(eyes_);
  PairEvidence pairs;
  for (const PairCopy& pair : kept_) {
    std::vector<StoredPicture> stored;
    for (std::size_t eye = 0; eye < eyes_; ++eye) {
      const StoredPicture& picture = stored.emplace_back(pair.view(eye));
      mosaics[eye].declared = picture.format.pattern;
      if (picture.format.channels() == 1)
        mosaics[eye].frames.push_back(site_contrast(picture.samples));
      clipped[eye].push_back(clipped_shares(picture));
    }
    if (view_) pairs.add({stored[0], stored[1]}, *view_);
  }
  const std::optional<Finding> pattern = judge_patterns(mosaics);
  append(report.findings, pattern);
  // Full scale means nothing at the wrong depth.
  const bool depth_fits = !has(report.findings, Code::wrong_bit_depth);
  if (depth_fits) append(report.findings, judge_clipping(clipped));
  if (!view_) {
    report.why_no_alignment = "there is only one eye";
    return;
  }
  if (depth_fits) append(report.findings, pairs.comparison.findings(!pattern));
  if (!has(report.findings, Code::wrong_bayer_pattern) && is_mosaic(mosaics[0].declared))
    report.notes.emplace_back(red_or_blue_advice);

  if (pairs.copies == kept_.size()) {
    report.findings.push_back(same_camera("the two frames are identical."));
    report.why_no_alignment = copies_cause;
    return;
  }
  const std::optional<RowFit> fit = fit_rows(pairs.matches, *view_);
  if (!fit) {
    const MeasureFailure why =
        pairs.matches.empty()
            ? pairs.commonest_failure()
            : MeasureFailure{"the pairs disagree about the rows",
                             "Check that all the pairs are from one rig, and that it is rigid."};
    report.why_no_alignment = why.cause;
    report.how_to_measure = why.remedy;
    return;
  }
  if (!pairs.failures.empty()) {
    report.notes.push_back(fmt::format("{} of the {} pairs examined could not be measured: {}.",
                                       pairs.failures.size(), kept_.size(),
                                       pairs.commonest_failure().cause));
  }
  report.alignment = fit->alignment;
  // The median over all pairs hides a knock late in the run.
  if (const double worst = std::ranges::max(pairs.errors_px);
      worst > 2 * std::max(most_vertical_error_px, fit->alignment.error_px)) {
    report.notes.push_back(fmt::format(
        "One pair has a vertical error of {:.2f} px. The rig may flex, or have been knocked during "
        "the run, or its eyes may not be synchronised.",
        worst));
  }
  if (!misfit_) std::ranges::move(coverage_notes(*fit, *view_), std::back_inserter(report.notes));
  for (const Finding& finding : judge_geometry(*fit, *view_)) {
    // With the calibration unusable, of course the rows differ.
    if (!misfit_ || finding.code == Code::same_camera) report.findings.push_back(finding);
  }
}

void RigCheck::judge_pairing(Report& report) const {
  const MotionLog::Verdict lag = motion_->judge(report.alignment.value_or(Alignment{}));
  append(report.findings, lag.finding);
  if (!lag.could_tell) {
    report.notes.emplace_back(
        "Frame lag (one eye being whole frames late) was not checked. That needs seven pairs or "
        "more, with something that moves up and "
        "down, or unevenly.");
  }
}

Report RigCheck::conclude(const Delivery& delivery) const {
  Report report{.stereo = view_ != nullptr, .pairs = pairs_, .findings = format_findings()};
  if (has(report.findings, Code::wrong_stride) || has(report.findings, Code::wrong_packing)) {
    report.why_no_alignment = "the frames are read wrongly";
  } else {
    judge_pictures(report);
    if (motion_) judge_pairing(report);
  }
  if (misfit_) {
    report.findings.push_back({Code::calibration_size, misfit_->cause, misfit_->remedy});
    report.alignment.reset();
    report.why_no_alignment = "the calibration does not fit the frames";
  }
  append(report.findings, judge_delivery(delivery, motion_ && motion_->is_video()));
  std::ranges::stable_sort(report.findings, {}, &Finding::code);
  return report;
}

}  // namespace stereoscope::health
