#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compute/gl/handles.hpp"
#include "image/stereo_layout.hpp"

// Depth and its labels in a pane, within an ImGui frame.
namespace stereoscope {

struct DepthLabels {
  std::vector<std::string> notes;
  std::vector<std::string> scale;   ///< From far to near, evenly spaced.
  std::optional<Point> pointed_at;  ///< A pixel, as are those clicked.
  std::string distance;
  std::vector<Point> clicked;
  std::string length;
};

/// The texture covers the pane's cell. If `alone`, it hides the picture.
void mark_depth(const Pane& pane, const gl::Texture& painted, bool alone);
void mark_depth_scale(const Pane& pane, const gl::Texture& colours, const std::string& title,
                      const std::vector<std::string>& ticks);
/// One line at the foot of the picture, if it fits.
void mark_depth_hint(const Pane& pane, const std::string& words);
void mark_depth_readings(const Pane& pane, const DepthLabels& labels);
void mark_depth_notes(const Pane& pane, const std::vector<std::string>& notes);

}  // namespace stereoscope
