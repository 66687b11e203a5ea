#pragma once

#include <array>
#include <span>

#include "apps/viewer/inspector.hpp"
#include "apps/viewer/widgets.hpp"
#include "image/mode.hpp"
#include "image/stereo_layout.hpp"
#include "rig/health/rig_monitor.hpp"
#include "source/frame_source.hpp"

// What is drawn on the pictures themselves, within an ImGui frame.
namespace stereoscope {

/// For an error under the limit, under twice that, and above.
inline constexpr std::array match_colours{IM_COL32(70, 230, 130, 255), ui::caution, ui::alarm};

/// Fills the gap between two panes. Where they have none, it takes one pixel.
void mark_divider(std::span<const Pane> panes);
void mark_guides(std::span<const Pane> panes, Guides guides,
                 const std::optional<Point>& pointed_at);
void mark_probed_pixel(std::span<const Pane> panes, Point in_picture);
void mark_sharpness(std::span<const Pane> panes, const Readings& readings);
/// A dot on each matched point, coloured by its error, with that error drawn ten times as long.
void mark_matches(std::span<const Pane> panes, const health::Measurement& measurement);
/// Stripes over each eye that is not live, and the reason across it.
void mark_warnings(std::span<const Pane> panes, const Warnings& warnings);

}  // namespace stereoscope
