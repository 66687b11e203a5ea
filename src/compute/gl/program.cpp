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

void attach(const Program& program, GLenum kind, std::string_view source) {
  const UniqueHandle<unsigned, delete_shader> shader(glCreateShader(kind));
  const char* text = source.data();
  const auto length = static_cast<GLint>(source.size());
  glShaderSource(shader.get(), 1, &text, &length);
  glCompileShader(shader.get());
  require(shader.get(), GL_COMPILE_STATUS, glGetShaderiv, glGetShaderInfoLog);
  glAttachShader(program.get(), shader.get());
}

void link(const Program& program) {
  glLinkProgram(program.get());
  require(program.get(), GL_LINK_STATUS, glGetProgramiv, glGetProgramInfoLog);
  check("build a shader");
}

}  // namespace

void delete_program(unsigned name) noexcept { glDeleteProgram(name); }

Program make_draw_program(std::string_view vertex_source, std::string_view fragment_source) {
  Program program(glCreateProgram());
  attach(program, GL_VERTEX_SHADER, vertex_source);
  attach(program, GL_FRAGMENT_SHADER, fragment_source);
  link(program);
  return program;
}

Program make_compute_program(std::string_view source) {
  Program program(glCreateProgram());
  attach(program, GL_COMPUTE_SHADER, source);
  link(program);
  return program;
}

}  // namespace stereoscope::gl
