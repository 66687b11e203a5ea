#pragma once

#include <array>
#include <vector>

#include "rig/health/finding.hpp"
#include "rig/health/matching.hpp"

namespace stereoscope::health {

/// One eye's frame, as it is stored.
struct StoredPicture {
  explicit StoredPicture(const RawView& frame);

  RawFormat format;
  cv::Mat samples;
  cv::Mat1b grey;
};
using StoredPictures = std::array<StoredPicture, max_eyes>;

/// Compares what the two eyes make of the same parts of the scene.
class EyeComparison {
 public:
  /// `matches` are in stored pixels. With too few, the whole frames are compared.
  /// Gives the blur, in pixels, that makes the sharper eye like the other: positive for the left.
  double add(const StoredPictures& pictures, const Matches& matches);

  /// Of exposure, colour and focus; or of red and blue changing places in one eye.
  [[nodiscard]] Findings findings(bool patterns_fit) const;

 private:
  /// The logarithms of red, green and blue, in each eye.
  using Colours = std::array<cv::Vec3d, max_eyes>;

  [[nodiscard]] const std::vector<Colours>& best_colours() const {
    return matched_.empty() ? whole_ : matched_;
  }
  [[nodiscard]] std::optional<Finding> judge_exposure() const;
  [[nodiscard]] std::optional<Finding> judge_colour() const;
  [[nodiscard]] std::optional<Finding> judge_red_and_blue() const;
  [[nodiscard]] std::optional<Finding> judge_focus() const;

  std::array<Pattern, max_eyes> patterns_{};
  std::vector<Colours> matched_;
  std::vector<Colours> whole_;
  std::vector<double> blurs_;  ///< For each pair; positive if the right eye is the softer.
};

/// The shares of a frame's samples that are white, and that are black.
struct ClippedShares {
  double white = 0;
  double black = 0;
};
ClippedShares clipped_shares(const StoredPicture& picture);

/// From each eye's shares in several frames.
std::optional<Finding> judge_clipping(const std::vector<std::vector<ClippedShares>>& eyes);

}  // namespace stereoscope::health
