#pragma once

#include <opencv2/core/matx.hpp>
#include <string_view>

#include "rig/geometry/calibration.hpp"

namespace stereoscope {

/// Relates a frame's pixels to the calibrated ones. The rectified view is binned and cropped as
/// the frame is, so it shows what the same part of the full view would.
class WindowFit {
 public:
  /// Throws, naming the options, unless the window explains the two sizes.
  WindowFit(const SensorWindow& window, Size calibrated, Size frame, std::string_view files);

  /// The size that `frame` implies for a sensor whose calibration gives none.
  static Size implied_size(const SensorWindow& window, Size frame);

  /// From calibrated pixels to the frame's.
  [[nodiscard]] cv::Matx33d to_frame() const;
  [[nodiscard]] Size view_size(Size full_view) const;
  [[nodiscard]] RemapTable apply(RemapTable full) const;

 private:
  std::array<double, 2> binning_;
  std::array<int, 2> corner_;
  bool cropped_;
  Size frame_;
};

}  // namespace stereoscope
