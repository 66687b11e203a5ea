#pragma once

#include <array>
#include <vector>

#include "rig/health/alignment.hpp"
#include "rig/health/eye_view.hpp"
#include "rig/health/finding.hpp"

namespace stereoscope::health {

/// Small pictures of a run of pairs, to see whether both eyes show each movement at once.
class MotionLog {
 public:
  explicit MotionLog(const StereoView& view);

  /// Takes a few milliseconds, whatever the frames' size.
  void add(const FramePair& pair);

  struct Verdict {
    bool could_tell = false;
    std::optional<Finding> finding;
  };
  /// `alignment` says how the eyes' rows relate.
  [[nodiscard]] Verdict judge(const Alignment& alignment) const;

  /// Whether each pair resembles the last, as in a video and not in a set of stills.
  [[nodiscard]] bool is_video() const;

 private:
  double reduction_;
  int block_;                               ///< The side of the samples behind one pixel.
  std::array<cv::Mat2f, max_eyes> places_;  ///< Of each pixel in the stored frame.
  std::array<std::vector<cv::Mat1f>, max_eyes> pictures_;
};

}  // namespace stereoscope::health
