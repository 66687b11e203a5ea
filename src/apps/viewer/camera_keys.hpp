#pragma once

#include <optional>

#include "apps/viewer/actions.hpp"
#include "source/camera_settings.hpp"

namespace stereoscope {

/// Turns key presses into camera settings, starting from what the left camera has.
class CameraKeys {
 public:
  /// Throws if there are no cameras, or they lack the setting.
  void apply(Action action, CameraControl* cameras);

 private:
  std::optional<Region> whole_region_;  ///< As it was when first halved.
};

}  // namespace stereoscope
