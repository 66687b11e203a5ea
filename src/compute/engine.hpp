#pragma once

#include <memory>
#include <optional>

#include "image/colour.hpp"
#include "image/frame.hpp"
#include "image/mode.hpp"
#include "image/surface.hpp"

namespace stereoscope {

struct RemapPlan;

/// Turns one eye's raw frames into rectified RGBA. GPU engines only queue work, and none blocks
/// on it; `gl` needs its context current.
class Engine : Immovable {
 public:
  /// For later renders. The setup must be `graded`, unless the grade is neutral.
  virtual void set_grade(const Grade& grade) = 0;
  /// The caller keeps the frame until the engine's queue has finished.
  virtual void upload(const Frame& frame) = 0;
  /// Writes every pixel of the surface from the last upload.
  virtual void render(const Surface& surface) = 0;

  /// The last upload, if CUDA kernels can read it. That may be the frame itself, in pinned memory.
  [[nodiscard]] virtual std::optional<RawView> device_frame() const { return std::nullopt; }
};

struct EngineSetup {
  RawFormat format;
  std::shared_ptr<const RemapPlan> plan;
  Demosaic demosaic = Demosaic::malvar;
  int depth = 8;
  bool graded = false;

  [[nodiscard]] bool needs_differences() const {
    return follows_edges(demosaic) && is_mosaic(format.pattern);
  }
};

}  // namespace stereoscope
