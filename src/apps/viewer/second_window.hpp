#pragma once

#include <functional>
#include <optional>

#include "apps/viewer/window.hpp"
#include "compute/gl/handles.hpp"

namespace stereoscope {

/// The right eye's own window, on another monitor if there is one. Its keys go to the first.
class SecondWindow : Immovable {
 public:
  explicit SecondWindow(Window& first) : first_(first), window_(first, "Right eye | Stereoscope") {}

  [[nodiscard]] Window& window() { return window_; }

  /// Its title names the eye that it shows.
  void follow(const ViewSettings& settings);
  /// Calls `draw` in the first window's context, with a canvas bound, then shows that canvas.
  void show(Vsync vsync, const std::function<void(Size)>& draw);

 private:
  Window& first_;
  Window window_;
  std::optional<gl::Framebuffer> canvas_;
  std::optional<Vsync> vsync_;
};

}  // namespace stereoscope
