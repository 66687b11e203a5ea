#include "apps/viewer/depth_painter.hpp"

#include <fmt/format.h>
#include <glad/gl.h>

#include <numeric>
#include <opencv2/core/affine.hpp>
#include <opencv2/imgproc.hpp>

#include "compute/gl/context.hpp"
#include "embedded/cover_vert.hpp"
#include "embedded/depth_glsl.hpp"

namespace stereoscope {
namespace {

std::string depth_shader(std::string_view name) {
  return fmt::format("#version 330 core\n#define {}\n{}", name, embedded::depth_glsl);
}

gl::Texture make_colour_scale(bool grey) {
  // The colour map's very ends are nearly black.
  constexpr int first = 20;
  constexpr int count = 220;
  cv::Mat1b levels(1, count);
  std::iota(levels.begin(), levels.end(), first);
  cv::Mat colours;
  cv::applyColorMap(levels, colours, cv::COLORMAP_TURBO);
  cv::Mat pixels;
  cv::cvtColor(grey ? cv::Mat(levels) : colours, pixels,
               grey ? cv::COLOR_GRAY2RGBA : cv::COLOR_BGR2RGBA);
  gl::Texture texture(ImageFormat{{count, 1}});
  texture.upload(pixels.data);
  return texture;
}

/// A program in use, whose uniforms are set by name.
class Uniforms {
 public:
  explicit Uniforms(const gl::Program& program) : program_(program.get()) {
    glUseProgram(program_);
    set("disparities", 0);
    set("picture", 1);
  }

  void set(const char* name, int value) const { glUniform1i(find(name), value); }
  void set(const char* name, double value) const {
    glUniform1f(find(name), static_cast<float>(value));
  }
  void set(const char* name, const cv::Vec2d& value) const {
    glUniform2fv(find(name), 1, &cv::Vec2f(value)[0]);
  }
  void set(const char* name, const cv::Vec4d& value) const {
    glUniform4fv(find(name), 1, &cv::Vec4f(value)[0]);
  }
  void set(const char* name, const cv::Matx44d& value) const {
    glUniformMatrix4fv(find(name), 1, GL_TRUE, &cv::Matx44f(value)(0, 0));
  }

 private:
  [[nodiscard]] GLint find(const char* name) const { return glGetUniformLocation(program_, name); }

  GLuint program_;
};

}  // namespace

DepthPainter::DepthPainter()
    : map_program_(gl::make_draw_program(embedded::cover_vert, depth_shader("MAP_FRAGMENT"))),
      cloud_program_(
          gl::make_draw_program(depth_shader("CLOUD_VERTEX"), depth_shader("CLOUD_FRAGMENT"))),
      colours_(make_colour_scale(false)),
      greys_(make_colour_scale(true)) {}

void DepthPainter::bind_canvas(Size size) {
  const bool fits = canvas_ && canvas_->texture().format().size == size;
  gl::bind_canvas(canvas_, size);
  if (!fits) depth_buffer_ = gl::attach_depth_buffer(size);
  glViewport(0, 0, size.width, size.height);
}

void DepthPainter::paint(const DepthScene& scene, const gl::Texture& disparities,
                         const gl::Texture& picture) {
  const gl::KeptFramebuffer kept;
  bind_canvas(scene.pane.cell.size);
  glBindVertexArray(no_vertices_.get());
  // Downwards, so that unit 0 stays the active one.
  GLenum unit = GL_TEXTURE2;
  for (const gl::Texture* texture : {&colours(scene.grey), &picture, &disparities}) {
    glActiveTexture(unit--);
    glBindTexture(GL_TEXTURE_2D, texture->get());
  }
  scene.view == DepthView::cloud ? paint_cloud(scene) : paint_map(scene);
  glUseProgram(0);
  gl::check("draw the depth");
}

void DepthPainter::paint_map(const DepthScene& scene) const {
  const Pane& pane = scene.pane;
  const Point corner =
      pane.to_picture({static_cast<double>(pane.cell.x), static_cast<double>(pane.cell.y)});
  const Uniforms uniforms(map_program_);
  uniforms.set("colours", 2);
  uniforms.set("to_picture", cv::Vec4d(1 / pane.scale.x, 1 / pane.scale.y, corner.x, corner.y));
  uniforms.set("ends", cv::Vec2d(scene.spread.far, scene.spread.near));
  uniforms.set("opacity", scene.view == DepthView::map ? 1 : 0.7);
  uniforms.set("with_picture", scene.with_picture ? 1 : 0);
  glDrawArrays(GL_TRIANGLES, 0, 3);
}

void DepthPainter::paint_cloud(const DepthScene& scene) const {
  glClearColor(0, 0, 0, 0);
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
  const Pane& pane = scene.pane;
  const Size size = pane.picture;
  const auto middle =
      position_of(scene.q, {{size.width / 2.0, size.height / 2.0}, scene.spread.middle});
  if (!middle) return;
  const cv::Vec3d pivot(middle->data());
  const cv::Matx33d turn = cv::Affine3d(cv::Vec3d(scene.orbit.pitch, 0, 0)).rotation() *
                           cv::Affine3d(cv::Vec3d(0, scene.orbit.yaw, 0)).rotation() *
                           (1 / pivot[2]);
  const cv::Affine3d to_view(turn, cv::Vec3d(0, 0, scene.orbit.distance) - turn * pivot);
  const Point fit{std::abs(pane.scale.x) / scene.zoom, pane.scale.y / scene.zoom};
  // More points than the screen has pixels would only take time.
  const int spacing = std::clamp(static_cast<int>(scene.orbit.distance / std::max(fit.x, fit.y)), 1,
                                 std::min(size.width, size.height));
  const double focal_length = scene.q[11];

  const Uniforms uniforms(cloud_program_);
  uniforms.set("q", cv::Matx44d(scene.q.data()));
  uniforms.set("to_view", to_view.matrix);
  uniforms.set("lens", cv::Vec2d(fit.x / pane.cell.size.width, fit.y / pane.cell.size.height) *
                           (2 * focal_length));
  uniforms.set("spacing", spacing);
  uniforms.set("footprint", 1.3 * spacing * std::max(fit.x, fit.y) / pivot[2]);
  glEnable(GL_DEPTH_TEST);
  glEnable(GL_PROGRAM_POINT_SIZE);
  glDrawArrays(GL_POINTS, 0, (size.width / spacing) * (size.height / spacing));
  glDisable(GL_PROGRAM_POINT_SIZE);
  glDisable(GL_DEPTH_TEST);
}

}  // namespace stereoscope
