#pragma once

#include <memory>
#include <optional>

#include "compute/engine.hpp"
#include "compute/histogram.hpp"
#include "compute/target.hpp"

namespace stereoscope {

enum class Destination { textures, host, device };

/// The queues, memory and routes of one kind of processor. It must outlive all that it makes.
class Backend : Immovable {
 public:
  [[nodiscard]] virtual WorkQueue& queue(std::size_t eye) = 0;
  /// The memory that its engines read fastest.
  [[nodiscard]] virtual FramePool::Allocator allocator() const = 0;

  virtual std::unique_ptr<Engine> make_engine(EngineKind kind, const EngineSetup& setup,
                                              std::size_t eye) = 0;
  virtual std::unique_ptr<Target> make_target(const Mode& mode, Destination destination,
                                              const TargetSetup& setup) = 0;
  /// For an engine's `device_frame` where it has one, unless `uploaded` gives a host frame's
  /// format.
  virtual std::unique_ptr<HistogramQueue> make_histograms(
      std::size_t /*eye*/, const std::optional<RawFormat>& /*uploaded*/) {
    return make_cpu_histogram_queue();
  }
};

/// `gl_queue` is null without OpenGL. The engine must be usable here: see `Machine`.
std::unique_ptr<Backend> make_backend(EngineKind engine, WorkQueue* gl_queue);

/// Only in builds with CUDA.
std::unique_ptr<Backend> make_cuda_backend(bool beside_gl);

}  // namespace stereoscope
