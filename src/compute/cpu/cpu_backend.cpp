#include "compute/cpu/cpu_backend.hpp"

#include <opencv2/core/utility.hpp>

#include "compute/cpu/cpu_tile.hpp"
#include "compute/gl/texture_target.hpp"
#include "compute/maths/remap_plan.hpp"
#include "os/parallel.hpp"

namespace stereoscope {
namespace {

class CpuEngine final : public Engine {
 public:
  explicit CpuEngine(EngineSetup setup)
      : setup_(std::move(setup)),
        differences_(setup_.needs_differences()
                         ? difference_floats(setup_.format.size, setup_.demosaic)
                         : 0) {}

  void set_grade(const Grade& grade) override {
    if (setup_.depth == 8 && (!curve_ || grade.gamma != grade_.gamma)) curve_.emplace(Tone(grade));
    grade_ = grade;
  }

  void upload(const Frame& frame) override { raw_ = {frame.view().data, setup_.format}; }

  void render(const Surface& surface) override {
    CpuJob job{
        SampleReader(raw_, grade_), Tone(grade_), setup_.plan.get(), setup_.demosaic, surface,
        curve_ ? &*curve_ : nullptr};
    if (!differences_.empty()) {
      estimate_differences(job.source, setup_.demosaic, differences_.data());
      job.source.differences = differences_.data();
    }
    const Size grid = setup_.plan->grid;
    in_parallel(grid.height, cv::getNumThreads(), [&](int row) {
      for (int column = 0; column < grid.width; ++column) render_tile(job, column, row);
    });
  }

 private:
  EngineSetup setup_;
  std::vector<float> differences_;
  Grade grade_;
  std::optional<CurveTable> curve_;
  RawView raw_;
};

class CpuBackend final : public Backend {
 public:
  CpuBackend() : Backend(make_heap_memory) {}

  WorkQueue& queue(std::size_t /*eye*/) override { return queue_; }

  std::unique_ptr<Target> make_target(const Mode& /*mode*/, Destination destination,
                                      const TargetSetup& setup) override {
    if (destination == Destination::host) return std::make_unique<HostTarget>(setup);
    return make_upload_target(std::make_unique<HostTarget>(setup, upload_allocator()));
  }

 private:
  HostQueue queue_;
};

}  // namespace

std::unique_ptr<Backend> make_cpu_backend(WorkQueue* /*gl_queue*/) {
  return std::make_unique<CpuBackend>();
}

std::unique_ptr<Engine> make_cpu_engine(const EngineSetup& setup, WorkQueue& /*queue*/) {
  return std::make_unique<CpuEngine>(setup);
}

}  // namespace stereoscope
