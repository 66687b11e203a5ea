#pragma once

#include "apps/viewer/controls.hpp"
#include "capture/options/option_table.hpp"

namespace stereoscope {

/// Every setting, in the current ImGui window.
void fill_panel(Controls& controls);

/// The controls that the table of options puts in a section, with the checkboxes last.
void fill_options(Controls& controls, PanelSection section);

enum class SourceSection { speed, frames, raw_layout, calibration, depth };

/// The controls for the options that `Controls::change_source` sets.
void fill_source_options(Controls& controls, SourceSection section);

/// Its section for cameras.
void fill_camera_section(Controls& controls, CameraControl& cameras);

}  // namespace stereoscope
