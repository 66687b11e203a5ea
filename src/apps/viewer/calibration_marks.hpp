#pragma once

#include <span>

#include "capture/calibration_session.hpp"
#include "image/stereo_layout.hpp"

// A calibration session's part of the overlay, within an ImGui frame.
namespace stereoscope {

/// On each picture: the cells that have points, the points now, and where the board should go.
void mark_session(std::span<const Pane> panes, const SessionState& state, bool just_taken);

/// The instruction or the verdict, and the keys.
void show_session_card(Rectangle area, const SessionState& state, std::optional<double> fitting);

}  // namespace stereoscope
