#pragma once

#include <optional>
#include <string>

#include "compute/depth/matcher.hpp"
#include "rig/geometry/disparity_axis.hpp"

namespace stereoscope {

/// Which disparities to search, from what the user says and what the pairs show. It changes the
/// range seldom, since each range needs a matcher of its own.
class DisparitySearch {
 public:
  /// `count` is the user's --disparities.
  DisparitySearch(const StereoGeometry& geometry, std::optional<int> count);

  /// A given range is checked against one pair.
  [[nodiscard]] bool wants_to_look() const { return !given_ || !has_seen_scene_; }
  /// Blocks. Throws if the eyes are exchanged, unless the result would be right even so.
  void look_at(const ImageView& left, const ImageView& right);
  /// The same, for what `find_disparity_range` gave.
  void follow(const std::optional<DisparityRange>& scene);

  [[nodiscard]] DisparityRange range() const { return range_; }
  [[nodiscard]] const DisparityAxis& axis() const { return axis_; }
  /// What the log has been told to distrust, with the remedy; or empty.
  [[nodiscard]] const std::string& doubt() const { return doubt_; }

 private:
  void judge_first(DisparityRange scene);
  void set_doubt(std::string doubt);

  DisparityAxis axis_;
  bool has_q_;
  bool given_;
  DisparityRange range_;
  bool has_seen_scene_ = false;
  std::string doubt_;
};

}  // namespace stereoscope
