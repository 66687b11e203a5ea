#include "compute/pipeline/machine.hpp"

#include "base/error.hpp"

namespace stereoscope {

Machine Machine::probe(bool has_gl_context) {
  Machine machine{cuda::device_status()};
#ifdef STEREOSCOPE_WITH_OPENCV_CUDA
  machine.opencv_cuda = true;
#endif
  if (has_gl_context) machine.gl = gl::context_info();
  return machine;
}

std::string Machine::problem_with(EngineKind engine) const {
  if (engine == EngineKind::opencv && !opencv_cuda) {
    return "this build's OpenCV has no CUDA modules. Build with `scripts/run --full`";
  }
  if (uses_cuda(engine)) return cuda.problem;
  if (engine == EngineKind::cpu) return {};
  if (!gl) return "there is no display. Set DISPLAY, or run under xvfb-run";
  if (!gl->compute)
    return fmt::format("it needs OpenGL 4.3, and {} has {}. Update the driver", gl->renderer,
                       gl->version);
  return {};
}

std::vector<Mode> Machine::candidates(const ModeRequest& request) const {
  std::vector<EngineKind> engines{EngineKind::cuda, EngineKind::gl, EngineKind::cpu};
  if (request.engine) {
    if (const std::string problem = problem_with(*request.engine); !problem.empty()) {
      throw Error({ErrorKind::device, "engine"},
                  "the {} engine cannot run: {}, or leave out --engine.", name_of(*request.engine),
                  problem);
    }
    engines = {*request.engine};
  } else if (gl && gl->software) {
    std::erase(engines, EngineKind::gl);
  }
  std::vector<Mode> modes;
  for (const EngineKind engine : engines) {
    // Whatever does not share memory with CUDA takes its frames through host memory.
    const bool interop_fits =
        uses_cuda(engine) || request.interop.value_or(Interop::host) == Interop::host;
    if (!problem_with(engine).empty() || !interop_fits) continue;
    modes.push_back({engine, request.interop.value_or(Interop::surface), request.demosaic,
                     request.rectify, request.mosaic});
    if (uses_cuda(engine) && !request.interop)
      modes.push_back({engine, Interop::host, request.demosaic, request.rectify, request.mosaic});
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
