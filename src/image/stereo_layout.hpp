#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "base/names.hpp"
#include "base/size.hpp"
#include "base/time.hpp"

// Where each eye's picture goes. Pixel edges are whole numbers, on the canvas and in the picture.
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

/// For a display that stretches each half back to the whole screen.
constexpr bool is_squeezed(Layout layout) {
  return layout == Layout::side_by_side_half || layout == Layout::top_bottom_half;
}
constexpr bool is_interleaved(Layout layout) {
  return layout >= Layout::rows && layout <= Layout::checkerboard;
}
constexpr bool is_anaglyph(Layout layout) {
  return layout == Layout::anaglyph || layout == Layout::anaglyph_grey;
}
/// Both eyes share each part of the canvas.
constexpr bool is_mixed(Layout layout) {
  return layout >= Layout::rows && layout <= Layout::difference;
}
/// Each eye has the whole canvas, at another time or in another buffer.
constexpr bool takes_turns(Layout layout) { return layout >= Layout::wiggle; }

/// The side that a wiggle shows at this time.
constexpr std::size_t wiggle_turn(Duration time) {
  return time / std::chrono::milliseconds(150) % 2;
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

/// One eye's place.
struct Pane {
  std::size_t eye = 0;
  Size picture;
  Rectangle cell;  ///< Nothing is drawn outside it.
  Point origin;    ///< Of the picture's first pixel.
  Point scale;     ///< Negative across when mirrored.

  [[nodiscard]] Point to_canvas(Point in_picture) const;
  [[nodiscard]] Point to_picture(Point on_canvas) const;
  /// The part of the cell that the picture covers.
  [[nodiscard]] Rectangle covered() const;
};

bool is_inside(Point point, Rectangle area);

/// A pane for each side that the layout shows, the viewer's left first. They keep to `room`,
/// from the top left of what a viewer sees, and a lone eye fills it.
std::vector<Pane> arrange(const Presentation& presentation, const std::vector<Size>& eyes,
                          Size canvas, std::optional<Size> room = {});

/// The canvas that shows a picture of this size pixel for pixel.
Size natural_canvas(Layout layout, Size picture, std::size_t eyes);

/// About the middle.
void set_zoom(Presentation& presentation, double zoom);
/// Zooms both eyes, keeping still what lies at a point of one pane.
void zoom_at(Presentation& presentation, const Pane& pane, Point point, double factor);
/// Moves both eyes by this many canvas pixels.
void pan(Presentation& presentation, const Pane& pane, Point by);

}  // namespace stereoscope
