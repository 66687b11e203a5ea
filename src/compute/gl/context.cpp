#include "compute/gl/context.hpp"

#include <glad/gl.h>

#include "base/error.hpp"
#include "base/text.hpp"

namespace stereoscope::gl {
namespace {

std::string get_string(GLenum name) {
  const GLubyte* text = glGetString(name);
  return text != nullptr ? reinterpret_cast<const char*>(text) : "";
}

}  // namespace

void load(Function (*find)(const char* name)) {
  if (gladLoadGL(find) == 0 || GLAD_GL_VERSION_3_3 == 0 || GLAD_GL_ARB_texture_storage == 0) {
    throw Error({ErrorKind::device},
                "OpenGL 3.3 with ARB_texture_storage is missing. Update the graphics driver.");
  }
}

ContextInfo context_info() {
  ContextInfo info;
  info.renderer = get_string(GL_RENDERER);
  info.version = get_string(GL_VERSION);
  const std::string renderer = to_lower(info.renderer);
  for (const char* name : {"llvmpipe", "softpipe", "swrast", "swiftshader"}) {
    if (contains(renderer, name)) info.software = true;
  }
  info.compute = GLAD_GL_VERSION_4_3 != 0 && GLAD_GL_ARB_buffer_storage != 0;
  glGetIntegerv(GL_MAX_TEXTURE_SIZE, &info.max_texture_side);
  check("describe itself");
  return info;
}

void discard_errors() {
  // Bounded, because a lost context reports an error for ever.
  for (int i = 0; i < 16 && glGetError() != GL_NO_ERROR; ++i) {
  }
}

void check(const char* doing) {
  const GLenum error = glGetError();
  if (error == GL_NO_ERROR) return;
  discard_errors();
  if (error == GL_OUT_OF_MEMORY) {
    throw Error({ErrorKind::device},
                "OpenGL could not {}: out of memory. Free some, or use smaller frames.", doing);
  }
  throw Error({ErrorKind::device},
              "OpenGL could not {}: error {:#06x}. Try another --engine or --interop.", doing,
              error);
}

}  // namespace stereoscope::gl
