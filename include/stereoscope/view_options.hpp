#pragma once

#include <optional>
#include <stereoscope/option_types.hpp>
#include <stereoscope/size.hpp>

// The options that say how a pair is shown.
namespace stereoscope {

enum class Layout {
  side_by_side,
  side_by_side_half,
  top_bottom,
  top_bottom_half,
  left,
  right,
  rows,
  columns,
  checkerboard,
  anaglyph,
  anaglyph_grey,
  blend,
  difference,
  wiggle,
  two_windows,
  quad_buffer
};
constexpr Names<16> enum_names(Layout /*tag*/) {
  return {"side-by-side",  "side-by-side-half",
          "top-bottom",    "top-bottom-half",
          "left",          "right",
          "rows",          "columns",
          "checkerboard",  "anaglyph",
          "anaglyph-grey", "blend",
          "difference",    "wiggle",
          "two-windows",   "quad-buffer"};
}

enum class Mirror { none, left, right, both };
constexpr Names<4> enum_names(Mirror /*tag*/) { return {"none", "left", "right", "both"}; }

struct Presentation {
  static constexpr double most_zoom = 256;
  static constexpr double most_convergence = 4000;

  Layout layout = Layout::side_by_side;
  bool swap_eyes = false;
  Mirror mirror = Mirror::none;
  double convergence = 0;  ///< Picture pixels by which the scene moves back, behind the screen.
  double zoom = 1;         ///< 1 fits the picture.
  Point centre{0.5, 0.5};  ///< What is in the middle, as a share of the picture as it is shown.
  bool zebras = false;
  bool peaking = false;

  bool operator==(const Presentation&) const = default;
};

enum class Vsync { on, off, adaptive };
constexpr Names<3> enum_names(Vsync /*tag*/) { return {"on", "off", "adaptive"}; }

/// Epipolar lines run along rows, or along columns in a rig with one camera above the other.
enum class Guides { none, rows, columns };
constexpr Names<3> enum_names(Guides /*tag*/) { return {"none", "rows", "columns"}; }

/// How the window shows depth: in colours over the picture, in colours alone, or as points.
enum class DepthView { overlay, map, cloud };
constexpr Names<3> enum_names(DepthView /*tag*/) { return {"overlay", "map", "cloud"}; }

/// What the user chooses about the window. The viewer follows any change between frames.
struct ViewSettings {
  Vsync vsync = Vsync::on;
  Presentation presentation;
  bool full_screen = false;
  std::optional<double> ui_scale;  ///< Empty to follow the monitor.

  bool overlay = true;  ///< If not, nothing below shows, and neither do zebras and peaking.
  bool panel = false;
  bool graphs = false;
  bool probe = false;
  bool alignment = false;
  bool disparity = false;
  bool help = false;
  Guides guides = Guides::none;
  DepthView depth_view = DepthView::overlay;  ///< While `disparity` is on.

  bool operator==(const ViewSettings&) const = default;
};

}  // namespace stereoscope
