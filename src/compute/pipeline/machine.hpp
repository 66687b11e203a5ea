#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compute/backend.hpp"
#include "compute/device_info.hpp"

namespace stereoscope {

/// What this build can do on this machine.
struct Machine {
  DeviceStatus cuda;
  std::optional<ContextInfo> gl;  ///< Empty without a current context.

  /// Runs a kernel to see that CUDA works, unless the wanted `engine` has no use for it.
  static Machine probe(bool has_gl_context, std::optional<EngineKind> engine = {});

  /// Why the engine cannot run, with the remedy; empty if it can.
  [[nodiscard]] std::string problem_with(EngineKind engine) const;

  /// The modes that satisfy the request, best first. Throws if an explicit choice cannot be had.
  /// Only CUDA matches on a GPU, so it comes first `for_depth`.
  [[nodiscard]] std::vector<Mode> candidates(const ModeRequest& request,
                                             Destination destination = Destination::textures,
                                             bool for_depth = false) const;
};

/// One row of the table of engines. Its factories are for an engine that has no `problem`.
struct EngineRow {
  EngineKind kind;
  bool automatic;  ///< Whether `auto` tries it.
  std::string (*problem)(const Machine& machine);
  /// `gl_queue` is null without OpenGL. Engines with the same factory share a pipeline's backend.
  std::unique_ptr<Backend> (*make_backend)(WorkQueue* gl_queue) = nullptr;
  /// On one of that backend's queues.
  std::unique_ptr<Engine> (*make_engine)(const EngineSetup& setup, WorkQueue& queue) = nullptr;
};

const EngineRow& engine_row(EngineKind kind);

inline std::unique_ptr<Backend> make_backend(EngineKind engine, WorkQueue* gl_queue) {
  return engine_row(engine).make_backend(gl_queue);
}

}  // namespace stereoscope
