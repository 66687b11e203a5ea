#include "compute/gl/borrowed_state.hpp"

#include <glad/gl.h>

#include "compute/gl/context.hpp"

namespace stereoscope::gl {
namespace {

constexpr std::array<GLenum, 8> pixel_store_names{
    GL_UNPACK_ALIGNMENT, GL_PACK_ALIGNMENT, GL_UNPACK_ROW_LENGTH,  GL_PACK_ROW_LENGTH,
    GL_UNPACK_SKIP_ROWS, GL_PACK_SKIP_ROWS, GL_UNPACK_SKIP_PIXELS, GL_PACK_SKIP_PIXELS};

}  // namespace

BorrowedState::BorrowedState(bool has_context) : has_context_(has_context) {
  if (!has_context) return;
  discard_errors();
  glGetIntegerv(GL_ACTIVE_TEXTURE, &theirs_.active_texture);
  glActiveTexture(GL_TEXTURE0);
  glGetIntegerv(GL_TEXTURE_BINDING_2D, &theirs_.texture);
  glGetIntegerv(GL_SAMPLER_BINDING, &theirs_.sampler);
  glGetIntegerv(GL_CURRENT_PROGRAM, &theirs_.program);
  glGetIntegerv(GL_PIXEL_UNPACK_BUFFER_BINDING, &theirs_.unpack_buffer);
  glGetIntegerv(GL_PIXEL_PACK_BUFFER_BINDING, &theirs_.pack_buffer);
  for (std::size_t i = 0; i < pixel_store_names.size(); ++i)
    glGetIntegerv(pixel_store_names.at(i), &theirs_.pixel_store.at(i));
  apply({.active_texture = GL_TEXTURE0, .pixel_store = {4, 4}});
  check("lend its state");
}

BorrowedState::~BorrowedState() {
  if (!has_context_) return;
  // Either may have been deleted since: one of our textures by a change of size, for example.
  if (glIsTexture(theirs_.texture) == GL_FALSE) theirs_.texture = 0;
  if (glIsProgram(theirs_.program) == GL_FALSE) theirs_.program = 0;
  apply(theirs_);
}

void BorrowedState::apply(const State& state) {
  glBindTexture(GL_TEXTURE_2D, state.texture);
  glBindSampler(0, state.sampler);
  glUseProgram(state.program);
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, state.unpack_buffer);
  glBindBuffer(GL_PIXEL_PACK_BUFFER, state.pack_buffer);
  for (std::size_t i = 0; i < pixel_store_names.size(); ++i)
    glPixelStorei(pixel_store_names.at(i), state.pixel_store.at(i));
  glActiveTexture(state.active_texture);
}

}  // namespace stereoscope::gl
