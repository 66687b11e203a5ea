#pragma once

#include <optional>

#include "compute/gl/handles.hpp"
#include "compute/gl/program.hpp"
#include "compute/pipeline/pipeline_worker.hpp"
#include "image/stereo_layout.hpp"
#include "rig/geometry/distances.hpp"

namespace stereoscope {

/// From where the cloud is seen. It turns about the middle of the scene.
struct Orbit {
  double yaw = 0.45;  ///< In radians.
  double pitch = 0.25;
  double distance = 1.35;  ///< 1 is the camera's own.

  bool operator==(const Orbit&) const = default;
};

struct DepthScene {
  DepthView view = DepthView::overlay;
  Pane pane;
  bool with_picture = false;  ///< The overlay brings the picture that it belongs to.
  bool grey = false;          ///< For an anaglyph.
  DisparitySpread spread;
  QMatrix q{};
  Orbit orbit;
  double zoom = 1;  ///< The pane's, which the cloud ignores.

  bool operator==(const DepthScene&) const = default;
};

/// Draws disparities as colours or as points, into a texture that covers a pane's cell.
class DepthPainter {
 public:
  DepthPainter();

  /// The first texture holds a float in each texel. The bound framebuffer stays.
  void paint(const DepthScene& scene, const gl::Texture& disparities, const gl::Texture& picture);
  /// What was last painted, top row first.
  [[nodiscard]] const gl::Texture& result() const { return canvas_.value().texture(); }
  /// One row, from far to near.
  [[nodiscard]] const gl::Texture& colours(bool grey) const { return grey ? greys_ : colours_; }

 private:
  void bind_canvas(Size size);
  void paint_map(const DepthScene& scene) const;
  void paint_cloud(const DepthScene& scene) const;

  gl::Program map_program_;
  gl::Program cloud_program_;
  gl::VertexArray no_vertices_ = gl::make_vertex_array();
  gl::Texture colours_;
  gl::Texture greys_;
  std::optional<gl::Framebuffer> canvas_;
  gl::Renderbuffer depth_buffer_;
};

}  // namespace stereoscope
