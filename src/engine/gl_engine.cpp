#include <glad/gl.h>

#include <array>
#include <cstdlib>
#include <cstring>

#include "core/error.hpp"
#include "embedded/rectify_comp.hpp"
#include "engine/engine.hpp"
#include "engine/remap_plan.hpp"
#include "gl/context.hpp"
#include "gl/handles.hpp"
#include "gl/program.hpp"

namespace stereoscope {
namespace {

/// Everything that is fixed for this eye becomes a constant in the shader.
gl::Program build_shader(const EngineSetup& setup, bool cached) {
  const RawFormat& format = setup.format;
  const RemapPlan& plan = *setup.plan;
  std::string source = "#version 430 core\n";
  const auto define = [&](std::string_view name, auto value) {
    source += fmt::format("#define {} {}\n", name, static_cast<int>(value));
  };
  define("TILE_WIDTH", tile_width);
  define("TILE_HEIGHT", tile_height);
  define("SOURCE_WIDTH", format.size.width);
  define("SOURCE_HEIGHT", format.size.height);
  define("OUTPUT_WIDTH", plan.table.size.width);
  define("OUTPUT_HEIGHT", plan.table.size.height);
  define("STRIDE", format.stride());
  define("BITS", format.bits);
  define("WHITE", format.white());
  define("CHANNELS", format.channels());
  define("MOSAIC", is_mosaic(format.pattern));
  define("RED_COLUMN", red_column(format.pattern));
  define("RED_ROW", red_row(format.pattern));
  define("MSB", format.packing == Packing::msb);
  define("BIG_ENDIAN", format.packing == Packing::big_endian);
  define("PFNC", format.packing == Packing::pfnc);
  define("GIGE", format.packing == Packing::gige);
  define("MIPI", format.packing == Packing::mipi);
  define("MALVAR", setup.demosaic == Demosaic::malvar);
  define("ALL_SMOOTH", plan.all_smooth);
  define("CACHED", cached);
  define("SKIP_CACHED", !cached && setup.suits_gpu_tiles());
  define("MOST_PIXELS", std::max(plan.most_cached_pixels, 4));
  define("MOST_SAMPLES", std::max(plan.most_cached_samples, 4));
  return gl::make_compute_program(source + std::string(embedded::rectify_comp));
}

void check_block_size(std::size_t bytes) {
  GLint64 limit = 0;
  glGetInteger64v(GL_MAX_SHADER_STORAGE_BLOCK_SIZE, &limit);
  if (bytes > static_cast<std::size_t>(limit)) {
    throw Error(
        "this GPU's shaders read at most {} MB, and these frames need {}. Use another --engine.",
        limit / 1'000'000, bytes / 1'000'000);
  }
}

template <typename Element>
gl::Buffer to_device(const std::vector<Element>& elements) {
  check_block_size(elements.size() * sizeof(Element));
  return gl::make_device_buffer(std::as_bytes(std::span(elements)));
}

class GlEngine final : public Engine {
 public:
  explicit GlEngine(const EngineSetup& setup)
      : grid_(setup.plan->grid),
        frame_bytes_(setup.format.used_bytes()),
        tiles_(to_device(setup.plan->tiles)),
        curves_(to_device(setup.plan->curves)) {
    const RemapPlan& plan = *setup.plan;
    check_block_size(frame_bytes_);
    frame_ = gl::make_device_buffer(round_up(frame_bytes_, sizeof(GLuint)));
    if (!plan.all_smooth) {
      table_x_ = to_device(plan.table.x);
      table_y_ = to_device(plan.table.y);
    }
    const bool cache = setup.suits_gpu_tiles();
    if (cache) passes_.push_back(build_shader(setup, true));
    if (!cache || !plan.all_cached) passes_.push_back(build_shader(setup, false));
  }

  void upload(const Frame& frame) override {
    in_place_ = std::getenv("ZERO_COPY") != nullptr ? frame.buffer.memory().gl_buffer() : 0;
    offset_ = frame.offset;
    if (in_place_ == 0) gl::upload(frame_, frame.buffer, frame.offset, frame_bytes_);
  }

  void render(const Surface& surface) override {
    GLuint binding = 0;
    for (const gl::Buffer* buffer : {&frame_, &tiles_, &curves_, &table_x_, &table_y_}) {
      glBindBufferBase(GL_SHADER_STORAGE_BUFFER, binding++, buffer->get());
    }
    if (in_place_ != 0)
      glBindBufferRange(GL_SHADER_STORAGE_BUFFER, 0, in_place_, offset_, frame_bytes_);
    glBindImageTexture(0, static_cast<GLuint>(surface.handle), 0, GL_FALSE, 0, GL_WRITE_ONLY,
                       surface.format.depth == 8 ? GL_RGBA8 : GL_RGBA16);
    for (const gl::Program& pass : passes_) {
      glUseProgram(pass.get());
      glDispatchCompute(static_cast<GLuint>(grid_.width), static_cast<GLuint>(grid_.height), 1);
    }
    gl::check("run its compute shader");
  }

 private:
  Size grid_;
  std::size_t frame_bytes_;
  GLuint in_place_ = 0;
  std::size_t offset_ = 0;
  gl::Buffer frame_;
  gl::Buffer tiles_;
  gl::Buffer curves_;
  gl::Buffer table_x_;
  gl::Buffer table_y_;
  std::vector<gl::Program> passes_;
};

}  // namespace

std::unique_ptr<Engine> make_gl_engine(const EngineSetup& setup) {
  return std::make_unique<GlEngine>(setup);
}

}  // namespace stereoscope
