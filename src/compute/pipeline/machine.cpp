#include "compute/pipeline/machine.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/optional_parts.hpp"
#include "base/text.hpp"
#include "compute/cpu/cpu_backend.hpp"
#include "compute/cuda/cuda_backend.hpp"
#include "compute/cuda/device.hpp"
#include "compute/gl/context.hpp"
#include "compute/gl/gl_backend.hpp"
#include "compute/opencv/opencv_engine.hpp"
#include "os/advice.hpp"

namespace stereoscope {
namespace {

std::string cuda_problem(const Machine& machine) { return machine.cuda.problem; }

std::string gl_problem(const Machine& machine) {
  if (!machine.gl) return fmt::format("there is no display. {}", advice::find_a_display);
  if (machine.gl->compute) return {};
  return fmt::format("it needs OpenGL 4.3, and {} has {}. Update the driver", machine.gl->renderer,
                     machine.gl->version);
}

/// On one card, the change from CUDA to OpenGL costs more than CUDA's linear kernels save. An
/// integrated GPU's kernels read frames in place, which saves the upload too.
bool gl_beats_cuda(const Machine& machine, Demosaic method) {
  return machine.gl && contains(machine.gl->version, "NVIDIA") && !machine.cuda.integrated &&
         !follows_edges(method);
}

/// Best first.
constexpr auto engine_table = std::to_array<EngineRow>({
#ifdef STEREOSCOPE_WITH_CUDA
    {EngineKind::cuda, true, cuda_problem, make_cuda_backend, make_cuda_engine},
#else
    {EngineKind::cuda, true, cuda_problem},
#endif
#ifdef STEREOSCOPE_WITH_OPENCV_CUDA
    {EngineKind::opencv, false, cuda_problem, make_cuda_backend, make_opencv_engine},
#else
    {EngineKind::opencv, false,
     [](const Machine&) { return why_missing(OptionalPart::opencv_cuda); }},
#endif
    {EngineKind::gl, true, gl_problem, make_gl_backend, make_gl_engine},
    {EngineKind::cpu, true, [](const Machine&) { return std::string(); }, make_cpu_backend,
     make_cpu_engine},
});
static_assert(engine_table.size() == count_of<EngineKind>, "each engine needs a row");

}  // namespace

const EngineRow& engine_row(EngineKind kind) {
  return *std::ranges::find(engine_table, kind, &EngineRow::kind);
}

Machine Machine::probe(bool has_gl_context, std::optional<EngineKind> engine) {
  return {
      !engine || uses_cuda(*engine) ? cuda::tried_device(has_gl_context) : cuda::device_status(),
      has_gl_context ? std::optional(gl::context_info()) : std::nullopt};
}

std::string Machine::problem_with(EngineKind engine) const {
  return engine_row(engine).problem(*this);
}

std::vector<Mode> Machine::candidates(const ModeRequest& request, Destination destination,
                                      bool for_depth) const {
  if (request.engine) {
    if (const std::string problem = problem_with(*request.engine); !problem.empty()) {
      throw Error({ErrorKind::device, "engine"},
                  "the {} engine cannot run: {}, or leave out --engine.", name_of(*request.engine),
                  problem);
    }
  }
  std::vector<Mode> modes;
  for (const EngineRow& row : engine_table) {
    const EngineKind engine = row.kind;
    const bool slow = engine == EngineKind::gl && gl && gl->software;
    if (request.engine ? engine != request.engine : !row.automatic || slow) continue;
    // Whatever does not share memory with CUDA takes its frames through host memory.
    const bool interop_fits =
        uses_cuda(engine) || request.interop.value_or(Interop::host) == Interop::host;
    if (!problem_with(engine).empty() || !interop_fits) continue;
    modes.push_back({engine, request.interop.value_or(Interop::surface), request.demosaic,
                     request.rectify, request.mosaic});
  }
  if (!modes.empty() && uses_cuda(modes.front().engine) && !request.interop) {
    // Where OpenGL is on another GPU, that GPU's own shaders beat a round trip through the host.
    Mode through_host = modes.front();
    through_host.interop = Interop::host;
    modes.insert(std::ranges::find(modes, EngineKind::cpu, &Mode::engine), through_host);
  }
  if (!for_depth && destination == Destination::textures &&
      gl_beats_cuda(*this, request.demosaic)) {
    std::stable_partition(modes.begin(), modes.end(),
                          [](const Mode& mode) { return mode.engine == EngineKind::gl; });
  }
  if (!modes.empty() && request.interop == Interop::shared) {
    modes.push_back(modes.front());
    modes.back().interop = Interop::surface;
  }
  if (modes.empty()) {
    throw Error({ErrorKind::device, "interop"},
                "--interop {} needs a CUDA engine, but {}, or leave out --interop.",
                name_of(*request.interop),
                request.engine
                    ? fmt::format("{} is not one. Use --engine cuda", name_of(*request.engine))
                    : cuda.problem);
  }
  return modes;
}

}  // namespace stereoscope
