#include "view/painter.hpp"

#include <glad/gl.h>

#include <algorithm>
#include <cmath>

#include "embedded/eye_frag.hpp"
#include "embedded/eye_vert.hpp"
#include "gl/context.hpp"

namespace stereoscope {

Rectangle fit_inside(Size picture, Rectangle area) {
  const double scale = std::min(static_cast<double>(area.size.width) / picture.width,
                                static_cast<double>(area.size.height) / picture.height);
  const Size size{static_cast<int>(std::lround(picture.width * scale)),
                  static_cast<int>(std::lround(picture.height * scale))};
  return {area.x + (area.size.width - size.width) / 2,
          area.y + (area.size.height - size.height) / 2, size};
}

Painter::Painter()
    : program_(gl::make_draw_program(embedded::eye_vert, embedded::eye_frag)),
      no_vertices_(gl::make_vertex_array()) {}

void Painter::draw_eyes(const EyeTextures& eyes, Size canvas) const {
  glClearColor(0, 0, 0, 1);
  glClear(GL_COLOR_BUFFER_BIT);
  const Size cell{eyes[1] != nullptr ? canvas.width / 2 : canvas.width, canvas.height};
  int left = 0;
  for (const gl::Texture* eye : eyes) {
    if (eye != nullptr) draw(*eye, fit_inside(eye->format().size, {left, 0, cell}), canvas);
    left += cell.width;
  }
  gl::check("draw the eyes");
}

void Painter::draw_overlay(const gl::Texture& overlay, Size canvas) const {
  const Size size = overlay.format().size;
  const Size room{std::min(size.width, canvas.width), std::min(size.height, canvas.height)};
  glEnable(GL_BLEND);
  glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
  draw(overlay,
       fit_inside(size, {(canvas.width - room.width) / 2, (canvas.height - room.height) / 2, room}),
       canvas);
  glDisable(GL_BLEND);
  gl::check("draw the overlay");
}

void Painter::draw(const gl::Texture& texture, Rectangle place, Size canvas) const {
  glViewport(place.x, canvas.height - place.y - place.size.height, place.size.width,
             place.size.height);
  glUseProgram(program_.get());
  glBindVertexArray(no_vertices_.get());
  glBindTexture(GL_TEXTURE_2D, texture.get());
  glDrawArrays(GL_TRIANGLES, 0, 3);
}

void touch_back_buffer() {
  glEnable(GL_SCISSOR_TEST);
  glScissor(0, 0, 1, 1);
  glClear(GL_COLOR_BUFFER_BIT);
  glDisable(GL_SCISSOR_TEST);
}

}  // namespace stereoscope
