#pragma once

#include "apps/viewer/controls.hpp"
#include "apps/viewer/inspector.hpp"

// The overlay's small windows, within an ImGui frame.
namespace stereoscope {

/// What the colours of the marks mean, in a corner of the pictures' area.
void show_legend(Rectangle area, const ViewSettings& settings);
void show_notice(Rectangle area, const Notice& notice);
/// Beside the pointer.
void show_probe(Rectangle area, const Readings& readings);
/// Gives the place that it takes.
Rectangle show_help(Rectangle area, bool has_cameras);

}  // namespace stereoscope
