#pragma once

#include <array>

#include "core/frame.hpp"
#include "gl/handles.hpp"
#include "gl/program.hpp"

namespace stereoscope {

/// From the top left.
struct Rectangle {
  int x = 0;
  int y = 0;
  Size size;
};

/// Null where there is nothing to show.
using EyeTextures = std::array<const gl::Texture*, max_eyes>;

/// The largest rectangle of the picture's shape in the middle of `area`.
Rectangle fit_inside(Size picture, Rectangle area);

/// The part of the canvas that one of `eyes` pictures has.
Rectangle cell_of(std::size_t eye, std::size_t eyes, Size canvas);

/// Draws into the bound framebuffer.
class Painter {
 public:
  Painter();

  /// Side by side on black, each keeping its shape.
  void draw_eyes(const EyeTextures& eyes, Size canvas) const;
  /// Blended by its alpha.
  void draw_overlay(const gl::Texture& overlay, Rectangle place, Size canvas) const;

 private:
  void draw(const gl::Texture& texture, Rectangle place, Size canvas) const;

  gl::Program program_;
  gl::VertexArray no_vertices_;
};

/// Queues a write to the back buffer, which cannot finish before the pending swap has.
void touch_back_buffer();

}  // namespace stereoscope
