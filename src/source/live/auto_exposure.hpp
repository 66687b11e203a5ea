#pragma once

#include <array>
#include <optional>
#include <vector>

#include "image/frame.hpp"
#include "source/camera_settings.hpp"

namespace stereoscope {

/// Of raw samples, as shares of white.
struct Brightness {
  double mean = 0;
  double highlights = 0;  ///< The mean of the brightest 2%.
};

/// From about 3000 samples, spread over the frame and its colours.
Brightness measure_brightness(const RawView& frame);
/// That of the brighter eye, so that a covered lens does not make the other eye clip.
Brightness measure_brightness(const FramePair& pair);

/// The least and the most exposure that every camera takes and that keeps this frame rate.
std::array<double, 2> exposure_limits_us(const std::vector<CameraState>& cameras, double fps);

/// Finds one exposure for all of a rig's cameras. It changes the exposure in steps, and waits for
/// the frames to show each step before it measures again.
class AutoExposure {
 public:
  /// Call it for each pair. Says whether to measure this one, and call `next_us`.
  bool is_due(bool cameras_have_last_step);

  /// The exposure to set, if the cameras should have another than `now_us`. The first call always
  /// gives one, which makes the cameras equal.
  std::optional<double> next_us(Brightness seen, double now_us, std::array<double, 2> limits_us);

 private:
  /// Of the change that would be right on a linear sensor that follows at once.
  static constexpr double usual_share = 0.8;

  double step_for(double error);
  void tell_of_limit(double error, double asked_us, std::array<double, 2> limits_us);

  int pairs_to_wait_ = 0;
  double share_ = usual_share;
  double last_error_ = 0;  ///< Zero while the exposure is at rest.
  std::optional<double> asked_us_;
  std::array<bool, 2> told_of_limit_{};
};

}  // namespace stereoscope
