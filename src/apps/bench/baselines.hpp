#pragma once

#include <functional>
#include <memory>
#include <opencv2/core/mat.hpp>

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

/// A matcher, with its pair already in its own processor's memory.
class TimedMatcher : Immovable {
 public:
  /// Blocks.
  virtual void match() = 0;
  /// The last result, as floats.
  virtual cv::Mat disparities() = 0;
};

/// Only in builds with OpenCV's cudastereo.
std::unique_ptr<TimedMatcher> make_opencv_sgm(const std::array<cv::Mat, max_eyes>& grey, int count);

}  // namespace stereoscope::bench
