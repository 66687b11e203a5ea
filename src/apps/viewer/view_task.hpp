#pragma once

#include <span>

#include "apps/viewer/controls.hpp"

namespace stereoscope {

/// Work that a command does in the window, beside showing the pairs. The sources then stay the
/// same.
class ViewTask : Immovable {
 public:
  /// Between frames. Says whether there is something new to show.
  virtual bool update(Controls& controls) = 0;
  virtual void press(const KeyPress& press) = 0;
  /// Before the frames' pool may go.
  virtual void release_frames() = 0;
  /// Within an ImGui frame. `area` is its own, under the pictures.
  virtual void show(std::span<const Pane> panes, Rectangle area) const = 0;
};

}  // namespace stereoscope
