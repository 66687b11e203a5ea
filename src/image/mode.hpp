#pragma once

#include <stereoscope/picture_options.hpp>
#include <stereoscope/view_options.hpp>
#include <string>

#include "base/names.hpp"

namespace stereoscope {

constexpr bool uses_cuda(EngineKind engine) {
  return engine == EngineKind::cuda || engine == EngineKind::opencv;
}

/// Whether a demosaic first estimates a plane of colour differences.
constexpr bool follows_edges(Demosaic method) {
  return method == Demosaic::directional || method == Demosaic::best;
}

/// OpenCV has only the linear demosaics on the GPU.
constexpr bool offers(EngineKind engine, Demosaic method) {
  return engine != EngineKind::opencv || !follows_edges(method);
}

/// Everything about the pipeline that can change while it runs.
struct Mode {
  EngineKind engine = EngineKind::cpu;
  Interop interop = Interop::surface;  ///< Matters only to CUDA engines that feed a window.
  Demosaic demosaic = Demosaic::malvar;
  bool rectify = true;
  bool mosaic = false;  ///< Shows each sample as one grey pixel, unrectified.

  bool operator==(const Mode&) const = default;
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
