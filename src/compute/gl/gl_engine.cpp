// Two passes, where the cuda engine has one: NVIDIA gives an OpenGL shader so little shared memory
// that a tile kept there takes twice the time.
#include <glad/gl.h>

#include <algorithm>

#include "base/error.hpp"
#include "compute/gl/context.hpp"
#include "compute/gl/gl_backend.hpp"
#include "compute/gl/handles.hpp"
#include "compute/gl/program.hpp"
#include "compute/maths/remap_plan.hpp"
#include "embedded/demosaic_comp.hpp"
#include "embedded/directional_comp.hpp"
#include "embedded/remap_comp.hpp"
#include "embedded/residual_comp.hpp"
#include "embedded/samples_glsl.hpp"

namespace stereoscope {
namespace {

/// A column for each thread: on NVIDIA, wider blocks take 1.2 to 2 times as long.
constexpr Size block{1, 4};
constexpr Size group{32, 4};
static_assert(block.height % 2 == 0, "the shader takes a row's parity from its place in the block");

/// Everything that is fixed for this eye becomes a constant in the shader.
gl::Program build_shader(const EngineSetup& setup, std::string_view first,
                         std::string_view second = {}) {
  const RawFormat& format = setup.format;
  const RemapPlan& plan = *setup.plan;
  std::string source = "#version 430 core\n";
  const auto define = [&](std::string_view name, auto value) {
    source += fmt::format("#define {} {}\n", name, static_cast<int>(value));
  };
  define("BLOCK_WIDTH", block.width);
  define("BLOCK_HEIGHT", block.height);
  define("GROUP_WIDTH", group.width);
  define("GROUP_HEIGHT", group.height);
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
  define("DIRECTIONAL", setup.needs_differences());
  define("BEST", setup.demosaic == Demosaic::best);
  define("SITES", DifferencePlane(format.size).count() / 2);
  define("BLOCK_SITES", DifferencePlane::block / 2);
  define("MOMENTS_MARGIN", SitePlanes::moments_margin);
  define("FIT_MARGIN", SitePlanes::fit_margin);
  define("DIFFERENCE_MARGIN", DifferencePlane::margin);
  define("DIFFERENCE_BLOCK", DifferencePlane::block);
  define("DIFFERENCE_REACH", DifferencePlane::reach);
  define("DIFFERENCE_PITCH", DifferencePlane(format.size).pitch());
  define("GRADED", setup.graded);
  define("ALL_SMOOTH", plan.all_smooth);
  define("DEPTH", setup.depth);
  return gl::make_compute_program(source.append(first).append(second));
}

void check_block_size(std::size_t bytes) {
  GLint64 limit = 0;
  glGetInteger64v(GL_MAX_SHADER_STORAGE_BLOCK_SIZE, &limit);
  if (bytes > static_cast<std::size_t>(limit)) {
    throw Error(
        {ErrorKind::device, "engine"},
        "this GPU's shaders read at most {} MB, and these frames need {}. Use another --engine.",
        limit / 1'000'000, bytes / 1'000'000);
  }
}

template <typename Element>
gl::Buffer to_device(const std::vector<Element>& elements) {
  check_block_size(elements.size() * sizeof(Element));
  return gl::make_device_buffer(std::as_bytes(std::span(elements)));
}

void write_to(GLuint image, int depth) {
  glBindImageTexture(0, image, 0, GL_FALSE, 0, GL_WRITE_ONLY, gl::texel_format(depth));
}

void dispatch(const gl::Program& pass, Size groups) {
  glUseProgram(pass.get());
  glDispatchCompute(static_cast<GLuint>(groups.width), static_cast<GLuint>(groups.height), 1);
}

class GlEngine final : public Engine {
 public:
  explicit GlEngine(const EngineSetup& setup)
      : format_(setup.format),
        graded_(setup.graded),
        grid_(setup.plan->grid),
        colours_({setup.format.size, setup.depth == 8 ? 10 : 16}, gl::Texture::BorderMode::black),
        curves_(to_device(setup.plan->curves)),
        demosaic_(build_shader(setup, embedded::samples_glsl, embedded::demosaic_comp)),
        remap_(build_shader(setup, embedded::remap_comp)) {
    check_block_size(format_.used_bytes());
    frame_ = gl::make_device_buffer(round_up(format_.used_bytes(), sizeof(GLuint)));
    if (setup.needs_differences()) prepare_differences(setup);
    set_grade({});
    if (setup.plan->all_smooth) return;
    tiles_ = to_device(setup.plan->tiles);
    table_x_ = to_device(setup.plan->table.x);
    table_y_ = to_device(setup.plan->table.y);
  }

  void set_grade(const Grade& grade) override {
    if (!graded_) return;
    const SampleReader reader({nullptr, format_}, grade);
    for (const gl::Program* pass : {&demosaic_, &estimate_differences_}) {
      if (!*pass) continue;
      glProgramUniform3f(pass->get(), 0, reader.scale.red, reader.scale.green, reader.scale.blue);
      glProgramUniform2f(pass->get(), 1, reader.black, reader.last_unclipped);
    }
    const Tone tone(grade);
    std::array<float, 9> matrix{};
    std::ranges::transform(grade.matrix, matrix.begin(),
                           [](double value) { return static_cast<float>(value); });
    glProgramUniform4f(demosaic_.get(), 2, tone.toe, tone.slope, tone.lift, tone.exponent);
    glProgramUniformMatrix3fv(demosaic_.get(), 3, 1, GL_TRUE, matrix.data());
    gl::check("set the colours");
  }

  void upload(const Frame& frame) override {
    gl::upload(frame_, frame.buffer, frame.offset, format_.used_bytes());
  }

  void render(const Surface& surface) override {
    GLuint binding = 0;
    for (const gl::Buffer* buffer :
         {&frame_, &curves_, &tiles_, &table_x_, &table_y_, &differences_}) {
      glBindBufferBase(GL_SHADER_STORAGE_BUFFER, binding++, buffer->get());
    }
    for (const gl::Program* pass : {&estimate_differences_, &find_moments_, &fit_sites_}) {
      if (!*pass) break;
      dispatch(*pass, DifferencePlane(format_.size).blocks);
      glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);
    }
    write_to(colours_.get(), colours_.format().depth);
    dispatch(demosaic_, {divide_up(format_.size.width, group.width * block.width),
                         divide_up(format_.size.height, group.height * block.height)});
    glMemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT);
    glBindTexture(GL_TEXTURE_2D, colours_.get());
    write_to(static_cast<GLuint>(surface.handle), surface.format.depth);
    dispatch(remap_, grid_);
    gl::check("run its compute shaders");
  }

 private:
  void prepare_differences(const EngineSetup& setup) {
    const std::size_t bytes = difference_floats(format_.size, setup.demosaic) * sizeof(float);
    check_block_size(bytes);
    differences_ = gl::make_device_buffer(bytes);
    estimate_differences_ = build_shader(setup, embedded::samples_glsl, embedded::directional_comp);
    if (setup.demosaic != Demosaic::best) return;
    find_moments_ = build_shader(setup, "#define FIT 0\n", embedded::residual_comp);
    fit_sites_ = build_shader(setup, "#define FIT 1\n", embedded::residual_comp);
  }

  RawFormat format_;
  bool graded_;
  Size grid_;
  gl::Texture colours_;
  gl::Buffer frame_;
  gl::Buffer curves_;
  gl::Buffer tiles_;
  gl::Buffer table_x_;
  gl::Buffer table_y_;
  gl::Buffer differences_;
  gl::Program estimate_differences_;
  gl::Program find_moments_;
  gl::Program fit_sites_;
  gl::Program demosaic_;
  gl::Program remap_;
};

}  // namespace

std::unique_ptr<Engine> make_gl_engine(const EngineSetup& setup, WorkQueue& /*queue*/) {
  return std::make_unique<GlEngine>(setup);
}

}  // namespace stereoscope
