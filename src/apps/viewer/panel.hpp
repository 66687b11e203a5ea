#pragma once

#include "apps/viewer/controls.hpp"

namespace stereoscope {

/// Every setting, in the current ImGui window.
void fill_panel(Controls& controls);

/// Its section for cameras.
void fill_camera_section(Controls& controls, CameraControl& cameras);

}  // namespace stereoscope
