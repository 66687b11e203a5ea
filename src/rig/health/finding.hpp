#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/names.hpp"

namespace stereoscope::health {

/// In the order of a report: a fault comes before those that it can cause. See docs/check.md.
enum class Code {
  wrong_stride,
  wrong_packing,
  wrong_bit_depth,
  wrong_bayer_pattern,
  calibration_size,
  same_camera,
  eyes_swapped,
  dropped_frames,
  skew,
  frame_lag,
  board_not_found,
  wrong_board,
  too_few_views,
  similar_views,
  pairs_disagree,
  poor_fit,
  vertical_misalignment,
  wrong_scale,
  exposure_mismatch,
  colour_mismatch,
  focus_mismatch,
  clipping,
  gl_on_another_gpu,
  vsync_ignored,
  narrow_pcie_link,
};
constexpr Names<25> enum_names(Code /*tag*/) {
  return {"wrong-stride",
          "wrong-packing",
          "wrong-bit-depth",
          "wrong-bayer-pattern",
          "calibration-size",
          "same-camera",
          "eyes-swapped",
          "dropped-frames",
          "skew",
          "frame-lag",
          "board-not-found",
          "wrong-board",
          "too-few-views",
          "similar-views",
          "pairs-disagree",
          "poor-fit",
          "vertical-misalignment",
          "wrong-scale",
          "exposure-mismatch",
          "colour-mismatch",
          "focus-mismatch",
          "clipping",
          "gl-on-another-gpu",
          "vsync-ignored",
          "narrow-pcie-link"};
}

struct Finding {
  Code code;
  std::string message;  ///< With the evidence.
  std::string remedy;
};
using Findings = std::vector<Finding>;

inline void append(Findings& all, const Findings& more) {
  all.insert(all.end(), more.begin(), more.end());
}

inline void append(Findings& all, const std::optional<Finding>& finding) {
  if (finding) all.push_back(*finding);
}

}  // namespace stereoscope::health
