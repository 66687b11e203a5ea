#pragma once

#include <optional>
#include <string>

#include "apps/viewer/actions.hpp"
#include "source/camera_settings.hpp"

namespace stereoscope {

class Controls;

/// Turns key presses into camera settings, starting from what the cameras have.
class CameraKeys {
 public:
  /// Throws if there are no cameras, or they lack the setting.
  void apply(Action action, CameraControl* cameras);

 private:
  std::optional<Region> whole_region_;  ///< As it was when first halved.
};

/// What the cameras have of the setting that this key changes, as "Exposure 1261 µs".
std::string camera_notice(Action action, const CameraControl& cameras);

/// The same, for a change that was just asked for. If the cameras do not have it yet, this is
/// empty, and `controls` gives the notice when they do.
std::string announce_camera_change(Controls& controls, Action action);

}  // namespace stereoscope
