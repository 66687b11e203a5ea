#include "rig/health/measure_failure.hpp"

#include <opencv2/imgproc.hpp>

#include "base/log.hpp"
#include "base/statistics.hpp"
#include "rig/health/pictures.hpp"

namespace stereoscope::health {
namespace {

/// What keeps one eye from being matched with any other.
struct PictureDefect {
  std::string_view words;
  std::string_view remedy;
};

constexpr std::string_view aim = "Aim the rig at a detailed scene, in focus.";
constexpr PictureDefect tiny{"too few pixels", "Use larger frames."};
constexpr PictureDefect dark{"a dark picture", "Uncover the lens, or raise --exposure or --gain."};
constexpr PictureDefect saturated{"a saturated picture",
                                  "Lower --exposure or --gain, or close the iris."};
constexpr PictureDefect blank{"a blank picture", aim};
constexpr PictureDefect only_noise{
    "only noise", "Light the scene and lower --gain. For raw files, check the format."};
constexpr PictureDefect stripes{"texture in one direction only",
                                "Aim the rig at a scene with corners, not only lines."};

cv::Mat1f blurred(const cv::Mat1f& levels, double sigma) {
  cv::Mat1f result;
  cv::GaussianBlur(levels, result, {}, sigma);
  return result;
}

double rms(const cv::Mat& values) {
  return cv::norm(values) / std::sqrt(static_cast<double>(values.total()));
}

/// Null if the picture has detail of a kind that can be matched.
const PictureDefect* defect_of(const StoredPicture& picture) {
  constexpr int least_side = 32;
  const cv::Mat1f levels = small_levels(picture.samples, picture.format.white());
  if (std::min(picture.samples.cols, picture.samples.rows) < 2 * least_side || levels.empty())
    return &tiny;
  const std::vector<double> values(levels.begin(), levels.end());
  if (quantile(values, 0.99) < 0.08) return &dark;
  if (quantile(values, 0.1) > 0.95) return &saturated;
  const cv::Mat1f smooth = blurred(levels, 1.5);
  const double grain = rms(levels - smooth);
  const double detail = rms(smooth - blurred(levels, 6));
  log::debug("an unmatched picture has grain of {:.4f} and detail of {:.4f}", grain, detail);
  if (detail < 0.006 && grain < 0.015) return &blank;
  if (coherence(smooth) > 0.8 || coherence(levels) > 0.8) return &stripes;
  // White noise gives 0.18, and a scene about 1.
  return detail < 0.3 * grain ? &only_noise : nullptr;
}

}  // namespace

/// Two sensors never have the same noise, but a flat frame has none.
bool are_copies(const StoredPictures& pictures) {
  const cv::Mat& left = pictures[0].samples;
  const cv::Mat& right = pictures[1].samples;
  if (left.size != right.size || left.type() != right.type()) return false;
  if (left.rows < 3) return false;
  const cv::Mat above = left.rowRange(0, left.rows - 2).reshape(1);
  const cv::Mat below = left.rowRange(2, left.rows).reshape(1);
  return cv::norm(left, right, cv::NORM_INF) == 0 && cv::norm(above, below, cv::NORM_INF) > 1;
}

MeasureFailure explain_failure(const StoredPictures& pictures, std::size_t matches) {
  const std::array defects{defect_of(pictures[0]), defect_of(pictures[1])};
  if (defects[0] != nullptr && defects[0] == defects[1])
    return {fmt::format("both eyes show {}", defects[0]->words), std::string(defects[0]->remedy)};
  for (std::size_t eye = 0; eye < max_eyes; ++eye) {
    if (const PictureDefect* defect = defects.at(eye)) {
      return {fmt::format("the {} eye shows {}", eye_name(eye), defect->words),
              std::string(defect->remedy)};
    }
  }
  if (matches >= least_matches) {
    return {fmt::format("the {} matched points disagree about the rows", matches),
            "Aim the rig at a detailed scene that does not repeat, and check that the calibration "
            "is for these cameras."};
  }
  return {fmt::format("too few points match between the eyes ({}, and it takes {})", matches,
                      least_matches),
          "Aim the rig at a detailed scene that does not repeat. Check that both eyes show the "
          "same scene, the same way up (--flip, --rotate)."};
}

}  // namespace stereoscope::health
