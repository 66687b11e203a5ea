#include "apps/viewer/painter.hpp"

#include <glad/gl.h>

#include "compute/gl/context.hpp"
#include "embedded/copy_frag.hpp"
#include "embedded/cover_vert.hpp"
#include "embedded/eyes_glsl.hpp"
#include "embedded/overlay_frag.hpp"

namespace stereoscope {
namespace {

/// As in the shader.
constexpr Size group{32, 4};

/// OpenGL counts rows from the bottom.
Rectangle from_bottom(Rectangle area, Size canvas) {
  return {area.x, canvas.height - area.y - area.size.height, area.size};
}

bool is_empty(Rectangle area) { return area.size.width <= 0 || area.size.height <= 0; }

void clear_area(Rectangle area, Size canvas) {
  if (is_empty(area)) return;
  glEnable(GL_SCISSOR_TEST);
  glScissor(area.x, from_bottom(area, canvas).y, area.size.width, area.size.height);
  glClearColor(0, 0, 0, 1);
  glClear(GL_COLOR_BUFFER_BIT);
  glDisable(GL_SCISSOR_TEST);
}

void clear_border(Rectangle inner, Rectangle outer, Size canvas) {
  const int right = inner.x + inner.size.width;
  const int bottom = inner.y + inner.size.height;
  clear_area({outer.x, outer.y, {outer.size.width, inner.y - outer.y}}, canvas);
  clear_area({outer.x, bottom, {outer.size.width, outer.y + outer.size.height - bottom}}, canvas);
  clear_area({outer.x, inner.y, {inner.x - outer.x, inner.size.height}}, canvas);
  clear_area({right, inner.y, {outer.x + outer.size.width - right, inner.size.height}}, canvas);
}

/// What no pane's cell covers, but for the divider, which the overlay draws.
void clear_around(std::span<const Pane> panes, const Scene& scene) {
  const Rectangle whole{0, 0, scene.canvas};
  if (panes.empty() || (scene.room && is_squeezed(scene.presentation.layout))) {
    clear_area(whole, scene.canvas);
  } else if (scene.room) {
    clear_border({0, 0, *scene.room}, whole, scene.canvas);
  }
}

void cover(Rectangle place, Size canvas) {
  glViewport(place.x, from_bottom(place, canvas).y, place.size.width, place.size.height);
  glDrawArrays(GL_TRIANGLES, 0, 3);
}

GLint uniform(const gl::Program& program, const char* name) {
  return glGetUniformLocation(program.get(), name);
}

void set(GLint location, double x, double y, double z, double w) {
  glUniform4f(location, static_cast<float>(x), static_cast<float>(y), static_cast<float>(z),
              static_cast<float>(w));
}

}  // namespace

std::vector<Pane> arrange(const Scene& scene, const std::vector<Size>& eyes) {
  const Layout layout = scene.presentation.layout;
  Size room = scene.room.value_or(scene.canvas);
  if (eyes.size() < max_eyes || !is_divided(layout))
    return arrange(scene.presentation, eyes, scene.canvas, room);
  const bool across = layout == Layout::side_by_side;
  int& length = across ? room.width : room.height;
  const int spare = length - 2 * (across ? eyes[0].width : eyes[0].height);
  // Pictures that just fit pixel for pixel are not shrunk for it.
  const int gap = std::min(scene.divider, spare >= 0 ? spare : length);
  length -= gap;
  std::vector<Pane> panes = arrange(scene.presentation, eyes, scene.canvas, room);
  (across ? panes[1].cell.x : panes[1].cell.y) += gap;
  (across ? panes[1].origin.x : panes[1].origin.y) += gap;
  return panes;
}

Painter::Painter()
    : Painter(gl::context_info().compute && !gl::context_info().software ? Route::compute
                                                                         : Route::fragment) {}

Painter::Painter(Route route) : route_(route), no_vertices_(gl::make_vertex_array()) {
  if (route == Route::compute)
    copy_program_ = gl::make_draw_program(embedded::cover_vert, embedded::copy_frag);
}

const gl::Program& Painter::program_for(const Scene& scene, bool mixed) {
  const Presentation& view = scene.presentation;
  const auto is = [&](Layout layout) { return mixed && view.layout == layout; };
  const bool compute = route_ == Route::compute;
  std::string constants = compute ? "#version 430 core\n" : "#version 330 core\n";
  for (const auto& [name, value] :
       {std::pair{"ROWS", is(Layout::rows)},
        {"COLUMNS", is(Layout::columns)},
        {"CHECKERBOARD", is(Layout::checkerboard)},
        {"ANAGLYPH", is(Layout::anaglyph)},
        {"ANAGLYPH_GREY", is(Layout::anaglyph_grey)},
        {"BLEND", is(Layout::blend)},
        {"DIFFERENCE", is(Layout::difference)},
        {"ZEBRAS", view.zebras},
        {"PEAKING", view.peaking},
        {"INSPECTING", view.zebras || view.peaking || scene.mosaics[0] || scene.mosaics[1]},
        {"COMPUTE", compute}}) {
    constants.append("#define ").append(name).append(value ? " 1\n" : " 0\n");
  }
  gl::Program& program = programs_[constants];
  if (!program) {
    constants += embedded::eyes_glsl;
    program = compute ? gl::make_compute_program(constants)
                      : gl::make_draw_program(embedded::cover_vert, constants);
  }
  return program;
}

void Painter::draw(const Scene& scene) {
  std::vector<Size> sizes;
  for (const EyeOutput& eye : scene.eyes) {
    if (eye.texture != 0) sizes.push_back(eye.format.size);
  }
  std::vector<Pane> panes = arrange(scene, sizes);
  clear_around(panes, scene);
  if (panes.size() == max_eyes && takes_turns(scene.presentation.layout))
    panes = {panes.at(scene.turn)};
  const bool mixed = panes.size() == max_eyes && is_mixed(scene.presentation.layout);
  const std::size_t places = mixed ? 1 : panes.size();
  const auto place = [&](std::size_t index) {
    return mixed ? panes[0].cell : panes[index].covered();
  };
  glBindVertexArray(no_vertices_.get());
  for (std::size_t i = 0; i < places; ++i)
    compose(scene, std::span(panes).subspan(i, mixed ? 2 : 1), place(i));
  if (composed_) {
    glMemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT | GL_SHADER_IMAGE_ACCESS_BARRIER_BIT);
    glUseProgram(copy_program_.get());
    glBindTexture(GL_TEXTURE_2D, composed_->get());
    for (std::size_t i = 0; i < places; ++i) cover(place(i), scene.canvas);
  }
  // Clearing it all would cost as much as drawing does, on a GPU with few raster units.
  for (std::size_t i = 0; i < places; ++i) clear_border(place(i), panes[i].cell, scene.canvas);
  // ImGui puts the current program back after drawing, which fails if that has been deleted.
  glUseProgram(0);
  gl::check("draw the eyes");
}

void Painter::compose(const Scene& scene, std::span<const Pane> panes, Rectangle place) {
  if (is_empty(place)) return;
  const gl::Program& program = program_for(scene, panes.size() == max_eyes);
  if (route_ == Route::compute && (!composed_ || composed_->format().size != scene.canvas))
    composed_.emplace(ImageFormat{scene.canvas});
  glUseProgram(program.get());
  glUniform3i(uniform(program, "canvas"), scene.on_monitor[0], scene.on_monitor[1],
              scene.canvas.height);
  for (auto side = static_cast<int>(panes.size()); side-- > 0;) {
    const Pane& pane = panes[side];
    const Point corner = pane.to_picture({0, 0});
    const MosaicSites sites = scene.mosaics.at(pane.eye).value_or(MosaicSites{-1, -1, -1, -1});
    glActiveTexture(GL_TEXTURE0 + side);
    glBindTexture(GL_TEXTURE_2D, scene.eyes.at(pane.eye).texture);
    glUniform1i(uniform(program, side == 0 ? "first" : "second"), side);
    set(uniform(program, side == 0 ? "to_picture[0]" : "to_picture[1]"), 1 / pane.scale.x,
        1 / pane.scale.y, corner.x, corner.y);
    glUniform4iv(uniform(program, side == 0 ? "sites[0]" : "sites[1]"), 1, sites.data());
  }
  if (route_ == Route::fragment) return cover(place, scene.canvas);
  glUniform4i(uniform(program, "place"), place.x, place.y, place.size.width, place.size.height);
  glBindImageTexture(0, composed_->get(), 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_RGBA8);
  glDispatchCompute(divide_up(place.size.width, group.width),
                    divide_up(place.size.height, group.height), 1);
}

void Painter::draw_overlay(const gl::Texture& overlay, const Scene& scene) {
  if (!overlay_program_)
    overlay_program_ = gl::make_draw_program(embedded::cover_vert, embedded::overlay_frag);
  const Layout layout = scene.presentation.layout;
  glUseProgram(overlay_program_.get());
  glBindVertexArray(no_vertices_.get());
  glBindTexture(GL_TEXTURE_2D, overlay.get());
  glUniform1i(uniform(overlay_program_, "grey"), is_anaglyph(layout) ? 1 : 0);
  const auto block = [&](Layout other_way) {
    return is_interleaved(layout) && layout != other_way ? 2 : 1;
  };
  set(uniform(overlay_program_, "block"), block(Layout::rows), block(Layout::columns),
      scene.on_monitor[0] & 1, (scene.on_monitor[1] + scene.canvas.height) & 1);
  glEnable(GL_BLEND);
  glBlendFuncSeparate(GL_ONE, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
  const Presentation halves{is_squeezed(layout) ? layout : Layout::left};
  for (const Pane& pane : arrange(halves, {scene.canvas, scene.canvas}, scene.canvas)) {
    const Rectangle cell = from_bottom(pane.cell, scene.canvas);
    set(uniform(overlay_program_, "cell"), cell.x, cell.y, cell.size.width, cell.size.height);
    cover(pane.cell, scene.canvas);
  }
  glDisable(GL_BLEND);
  gl::check("draw the overlay");
}

void select_back_buffer(std::size_t side) {
  glDrawBuffer(side == 0 ? GL_BACK_LEFT : GL_BACK_RIGHT);
  gl::check("select an eye's buffer");
}

void touch_back_buffer() { clear_area({0, 0, {1, 1}}, {1, 1}); }

}  // namespace stereoscope
