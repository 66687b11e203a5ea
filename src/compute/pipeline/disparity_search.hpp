#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compute/depth/matcher.hpp"
#include "rig/geometry/disparity_axis.hpp"

namespace stereoscope {

/// The disparities between which most of a scene lies, and their median.
struct DisparitySpread {
  double far = 0;
  double middle = 0;
  double near = 0;

  bool operator==(const DisparitySpread&) const = default;
};

/// Of those that are known, less this share at each end. `direction` is a `DisparityAxis`'s.
std::optional<DisparitySpread> spread_of(std::vector<float> disparities, double ignored,
                                         int direction);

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
  // Its two steps: the first for the first pair that matches, and the second for every pair.
  void judge(const DisparitySpread& scene);
  void follow(DisparityRange scene);

  [[nodiscard]] bool has_seen_scene() const { return has_seen_scene_; }
  [[nodiscard]] DisparityRange range() const { return range_; }
  [[nodiscard]] const DisparityAxis& axis() const { return axis_; }
  /// What the log has been told to distrust, with the remedy; or empty.
  [[nodiscard]] const std::string& doubt() const { return doubt_; }

 private:
  [[nodiscard]] std::optional<SceneRange> find(const ImageView& left, const ImageView& right) const;
  /// Less what lies beyond infinity; the range in use if that is all of it.
  [[nodiscard]] DisparityRange short_of_infinity(DisparityRange range) const;
  void set_doubt(std::string doubt);

  DisparityAxis axis_;
  bool has_q_;
  bool given_;
  DisparityRange range_;
  bool has_seen_scene_ = false;
  std::string doubt_;
};

}  // namespace stereoscope
