#pragma once

#include <optional>
#include <span>

#include "apps/viewer/controls.hpp"

namespace stereoscope {

/// The mouse on the picture: the wheel zooms, a drag pans, and a click may pick a grey.
class Pointer {
 public:
  /// `on_picture` is false where the overlay is in the way.
  void handle(const PointerEvent& event, bool on_picture, std::span<const Pane> panes,
              Controls& controls);

  /// The point of the pictures that it is on, if any.
  [[nodiscard]] std::optional<Point> in_picture(std::span<const Pane> panes) const;

 private:
  [[nodiscard]] const Pane* pane_under(std::span<const Pane> panes) const;

  Point position_;
  bool on_picture_ = false;
  bool dragging_ = false;
};

}  // namespace stereoscope
