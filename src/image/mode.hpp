#pragma once

#include <optional>
#include <string>

#include "base/names.hpp"

namespace stereoscope {

enum class EngineKind { cuda, opencv, gl, cpu };
constexpr Names<4> enum_names(EngineKind /*tag*/) { return {"cuda", "opencv", "gl", "cpu"}; }

constexpr bool uses_cuda(EngineKind engine) {
  return engine == EngineKind::cuda || engine == EngineKind::opencv;
}

/// How CUDA's pixels reach the texture.
enum class Interop { surface, copy, pbo, host };
constexpr Names<4> enum_names(Interop /*tag*/) { return {"surface", "copy", "pbo", "host"}; }

enum class Demosaic { bilinear, malvar, directional };
constexpr Names<3> enum_names(Demosaic /*tag*/) { return {"bilinear", "malvar", "directional"}; }

/// OpenCV has no directional demosaic on the GPU.
constexpr bool offers(EngineKind engine, Demosaic method) {
  return engine != EngineKind::opencv || method != Demosaic::directional;
}

enum class Vsync { on, off, adaptive };
constexpr Names<3> enum_names(Vsync /*tag*/) { return {"on", "off", "adaptive"}; }

/// Everything about the pipeline that can change while it runs.
struct Mode {
  EngineKind engine = EngineKind::cpu;
  Interop interop = Interop::surface;  ///< Matters only to CUDA engines that feed a window.
  Demosaic demosaic = Demosaic::malvar;
  bool rectify = true;
  bool mosaic = false;  ///< Shows each sample as one grey pixel, unrectified.

  bool operator==(const Mode&) const = default;
};

/// What the user asked for; an empty field means `auto`.
struct ModeRequest {
  std::optional<EngineKind> engine;
  std::optional<Interop> interop;
  Demosaic demosaic = Demosaic::malvar;
  bool rectify = true;
  bool mosaic = false;
};

constexpr std::string_view interop_name(const Mode& mode) {
  return uses_cuda(mode.engine) ? name_of(mode.interop) : "none";
}

/// As "cuda/surface/malvar".
inline std::string to_string(const Mode& mode) {
  return std::string(name_of(mode.engine)) + '/' + std::string(interop_name(mode)) + '/' +
         std::string(name_of(mode.demosaic));
}

}  // namespace stereoscope
