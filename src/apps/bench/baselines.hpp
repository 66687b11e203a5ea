#pragma once

#include <functional>
#include <memory>

#include "apps/bench/workload.hpp"
#include "apps/viewer/painter.hpp"

// What people write by hand. None of it goes through our pipeline.
namespace stereoscope::bench {

enum class ClassicKind { bilinear, malvar, npp };
constexpr Names<3> enum_names(ClassicKind /*tag*/) { return {"bilinear", "malvar", "npp"}; }

/// Per eye, on its own stream: upload, demosaic, remap, map, copy, unmap. Then a device sync.
class ClassicLoop : Immovable {
 public:
  virtual void process(const FramePair& pair) = 0;
  [[nodiscard]] virtual EyeTextures textures() const = 0;
};

/// Only in builds with OpenCV's CUDA modules.
std::unique_ptr<ClassicLoop> make_classic_loop(const Workload& workload, ClassicKind kind);

/// Copies a pinned pair to the GPU, and waits. Only in builds with CUDA.
std::function<void(const FramePair&)> make_bare_upload(const Workload& workload);

/// OpenCV's bilinear cvtColor and its fixed-point remap, on the CPU.
class OpenCvCpu : Immovable {
 public:
  virtual void process(const FramePair& pair) = 0;
  [[nodiscard]] virtual Image read(std::size_t eye) const = 0;
};

std::unique_ptr<OpenCvCpu> make_opencv_cpu(const Workload& workload);

/// Limits the threads of OpenCV, and so of the cpu engine, while it lives.
class ThreadLimit : Immovable {
 public:
  explicit ThreadLimit(int threads);
  ~ThreadLimit() override;

 private:
  int before_;
};

}  // namespace stereoscope::bench
