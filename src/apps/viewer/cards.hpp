#pragma once

#include <span>

#include "apps/viewer/controls.hpp"
#include "apps/viewer/inspector.hpp"
#include "apps/viewer/status.hpp"

// The overlay's small windows, within an ImGui frame.
namespace stereoscope {

/// One line, under a seek bar if the pairs are stored. The last parts go first when it is narrow.
void show_status(Rectangle area, std::span<const StatusPart> parts, Controls& controls);

void show_notice(Rectangle area, const Notice& notice);
/// Beside the pointer.
void show_probe(Rectangle area, const Readings& readings);
/// Gives the place that it takes.
Rectangle show_help(Rectangle area, bool has_cameras);

}  // namespace stereoscope
