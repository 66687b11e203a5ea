#include "compute/gl/program.hpp"

#include <glad/gl.h>

#include <array>

#include "base/error.hpp"
#include "compute/gl/context.hpp"

namespace stereoscope::gl {
namespace {

void delete_shader(unsigned name) noexcept { glDeleteShader(name); }

void require(GLuint name, GLenum status, PFNGLGETSHADERIVPROC get_status,
             PFNGLGETSHADERINFOLOGPROC get_log) {
  GLint succeeded = GL_FALSE;
  get_status(name, status, &succeeded);
  if (succeeded == GL_TRUE) return;
  std::array<char, 1024> log{};
  get_log(name, log.size(), nullptr, log.data());
  throw Error({ErrorKind::device, "engine"},
              "the graphics driver rejected a shader ({}). Update it, or try another --engine.",
              log.data());
}

Program link_shaders(std::initializer_list<std::pair<GLenum, std::string_view>> sources) {
  Program program(glCreateProgram());
  for (const auto& [kind, source] : sources) {
    const UniqueHandle<unsigned, delete_shader> shader(glCreateShader(kind));
    const char* text = source.data();
    const auto length = static_cast<GLint>(source.size());
    glShaderSource(shader.get(), 1, &text, &length);
    glCompileShader(shader.get());
    require(shader.get(), GL_COMPILE_STATUS, glGetShaderiv, glGetShaderInfoLog);
    glAttachShader(program.get(), shader.get());
  }
  glLinkProgram(program.get());
  require(program.get(), GL_LINK_STATUS, glGetProgramiv, glGetProgramInfoLog);
  check("build a shader");
  return program;
}

}  // namespace

void delete_program(unsigned name) noexcept { glDeleteProgram(name); }

Program make_draw_program(std::string_view vertex_source, std::string_view fragment_source) {
  return link_shaders({{GL_VERTEX_SHADER, vertex_source}, {GL_FRAGMENT_SHADER, fragment_source}});
}

Program make_compute_program(std::string_view source) {
  return link_shaders({{GL_COMPUTE_SHADER, source}});
}

}  // namespace stereoscope::gl
