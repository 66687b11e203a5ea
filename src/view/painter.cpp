#include "view/painter.hpp"

#include <glad/gl.h>

#include <algorithm>
#include <cmath>

#include "embedded/eye_frag.hpp"
#include "embedded/eye_vert.hpp"
#include "gl/context.hpp"

namespace stereoscope {
namespace {

void blacken(Rectangle area, Size canvas) {
  if (area.size.width <= 0 || area.size.height <= 0) return;
  glEnable(GL_SCISSOR_TEST);
  glScissor(area.x, canvas.height - area.y - area.size.height, area.size.width, area.size.height);
  glClearColor(0, 0, 0, 1);
  glClear(GL_COLOR_BUFFER_BIT);
  glDisable(GL_SCISSOR_TEST);
}

void blacken_round(Rectangle inner, Rectangle outer, Size canvas) {
  const int right = inner.x + inner.size.width;
  const int bottom = inner.y + inner.size.height;
  blacken({outer.x, outer.y, {outer.size.width, inner.y - outer.y}}, canvas);
  blacken({outer.x, bottom, {outer.size.width, outer.y + outer.size.height - bottom}}, canvas);
  blacken({outer.x, inner.y, {inner.x - outer.x, inner.size.height}}, canvas);
  blacken({right, inner.y, {outer.x + outer.size.width - right, inner.size.height}}, canvas);
}

}  // namespace

Rectangle fit_inside(Size picture, Rectangle area) {
  const double scale = std::min(static_cast<double>(area.size.width) / picture.width,
                                static_cast<double>(area.size.height) / picture.height);
  const Size size{static_cast<int>(std::lround(picture.width * scale)),
                  static_cast<int>(std::lround(picture.height * scale))};
  return {area.x + (area.size.width - size.width) / 2,
          area.y + (area.size.height - size.height) / 2, size};
}

Rectangle cell_of(std::size_t eye, std::size_t eyes, Size canvas) {
  const int split = eyes == max_eyes ? canvas.width / 2 : canvas.width;
  return eye == 0 ? Rectangle{0, 0, {split, canvas.height}}
                  : Rectangle{split, 0, {canvas.width - split, canvas.height}};
}

Painter::Painter()
    : program_(gl::make_draw_program(embedded::eye_vert, embedded::eye_frag)),
      no_vertices_(gl::make_vertex_array()) {}

void Painter::draw_eyes(const EyeTextures& eyes, Size canvas) const {
  for (std::size_t eye = 0; eye < max_eyes; ++eye) {
    const gl::Texture* texture = eyes.at(eye);
    const Rectangle cell = cell_of(eye, eyes[1] != nullptr ? 2 : 1, canvas);
    const Rectangle place =
        texture != nullptr ? fit_inside(texture->format().size, cell) : Rectangle{cell.x};
    // Clearing it all would cost as much as drawing does, on a GPU with few raster units.
    blacken_round(place, cell, canvas);
    if (texture != nullptr) draw(*texture, place, canvas);
  }
  gl::check("draw the eyes");
}

void Painter::draw_overlay(const gl::Texture& overlay, Rectangle place, Size canvas) const {
  glEnable(GL_BLEND);
  glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
  draw(overlay, place, canvas);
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

void touch_back_buffer() { blacken({0, 0, {1, 1}}, {1, 1}); }

}  // namespace stereoscope
