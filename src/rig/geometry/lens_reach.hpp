#pragma once

#include "rig/geometry/lens.hpp"

namespace stereoscope {

/// The cone of rays for which a lens model holds. Beyond it a distortion polynomial turns back,
/// and would show the picture a second time, mirrored.
class LensReach {
 public:
  explicit LensReach(const Lens& lens);

  [[nodiscard]] bool covers(const cv::Vec3d& ray) const { return ray[2] > cosine_ * cv::norm(ray); }

 private:
  double cosine_;
};

}  // namespace stereoscope
