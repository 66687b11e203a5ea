#pragma once

#include <span>

#include "apps/viewer/controls.hpp"
#include "apps/viewer/painter.hpp"
#include "apps/viewer/status.hpp"

// The three bars under the pictures, within an ImGui frame.
namespace stereoscope {

/// Under each eye: which it is, its source and its format. They move up from `area` to pictures
/// that do not fill their room.
void show_captions(Rectangle area, const Scene& scene, std::span<const Pane> panes,
                   const Controls& controls);

/// Buttons that play and step, a seek bar if the pairs are stored, and the pair's number and time.
void show_transport(Rectangle area, Controls& controls);

/// One line. The last parts go first when it is narrow.
void show_status(Rectangle area, std::span<const StatusPart> parts);

}  // namespace stereoscope
