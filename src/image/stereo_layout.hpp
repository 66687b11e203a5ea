#pragma once

#include <cstddef>
#include <optional>
#include <stereoscope/view_options.hpp>
#include <vector>

#include "base/names.hpp"
#include "base/size.hpp"
#include "base/time.hpp"

// Where each eye's picture goes. Pixel edges are whole numbers, on the canvas and in the picture.
namespace stereoscope {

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

  bool operator==(const Pane&) const = default;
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
