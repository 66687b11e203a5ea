#pragma once

#include <span>

#include "apps/viewer/inspector.hpp"
#include "image/mode.hpp"
#include "image/stereo_layout.hpp"
#include "rig/health/rig_monitor.hpp"
#include "source/frame_source.hpp"

// What is drawn on the pictures themselves, within an ImGui frame.
namespace stereoscope {

/// A line between enlarged pictures, which would otherwise run into each other.
void mark_seam(std::span<const Pane> panes);
void mark_guides(std::span<const Pane> panes, Guides guides,
                 const std::optional<Point>& pointed_at);
void mark_probed_pixel(std::span<const Pane> panes, Point in_picture);
void mark_sharpness(std::span<const Pane> panes, const Readings& readings);
/// A dot on each matched point, coloured by its error, with that error drawn ten times as long.
void mark_matches(std::span<const Pane> panes, const health::Measurement& measurement);
/// Stripes over each eye that is not live, and the reason across it.
void mark_warnings(std::span<const Pane> panes, const Warnings& warnings);

}  // namespace stereoscope
