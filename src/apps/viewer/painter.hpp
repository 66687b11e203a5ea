#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "compute/gl/handles.hpp"
#include "compute/gl/program.hpp"
#include "image/frame.hpp"
#include "image/stereo_layout.hpp"

namespace stereoscope {

/// The texture is 0 where there is nothing to show.
using EyeTextures = std::array<EyeOutput, max_eyes>;

/// The channel of each pixel in a shown mosaic's 2x2, row by row.
using MosaicSites = std::array<int, 4>;

struct Scene {
  EyeTextures eyes{};
  Size canvas;
  Presentation presentation;
  std::optional<Size> room;         ///< For the pictures, if not the whole canvas.
  std::size_t turn = 0;             ///< The side to draw, in layouts that take turns.
  std::array<int, 2> on_monitor{};  ///< The canvas's corner, which interleaving counts from.
  std::array<std::optional<MosaicSites>, max_eyes> mosaics;
  int divider = 0;  ///< Pixels of the room that lie between two pictures.
};

/// Whether the eyes lie beside or above each other, in their own shape.
constexpr bool is_divided(Layout layout) {
  return layout == Layout::side_by_side || layout == Layout::top_bottom;
}

/// The panes for pictures of these sizes.
std::vector<Pane> arrange(const Scene& scene, const std::vector<Size>& eyes);

/// Draws into the bound framebuffer.
class Painter {
 public:
  /// A compute shader runs on all of a GPU, where a data-centre one gives fragment shaders only a
  /// few of its processors. It then takes a second pass to copy the result.
  enum class Route { fragment, compute };

  /// By compute shader, if a real GPU has them.
  Painter();
  explicit Painter(Route route);

  /// The pictures, on black.
  void draw(const Scene& scene);
  /// A drawn overlay of the canvas's size, so that both eyes of a 3D layout see all of it.
  void draw_overlay(const gl::Texture& overlay, const Scene& scene);

 private:
  const gl::Program& program_for(const Scene& scene, bool mixed);
  /// Either draws them, or leaves them in `composed_`.
  void compose(const Scene& scene, std::span<const Pane> panes, Rectangle place);

  Route route_;
  std::map<std::string, gl::Program> programs_;  ///< By their constants.
  gl::Program copy_program_;
  gl::Program overlay_program_;
  gl::VertexArray no_vertices_;
  std::optional<gl::Texture> composed_;
};

/// Makes later drawing go to one of a quad-buffered window's two back buffers.
void select_back_buffer(std::size_t side);

/// Queues a write to the back buffer, which cannot finish before the pending swap has.
void touch_back_buffer();

}  // namespace stereoscope
