#include <opencv2/core/utility.hpp>

#include "core/parallel.hpp"
#include "engine/cpu_tile.hpp"
#include "engine/engine.hpp"
#include "engine/remap_plan.hpp"

namespace stereoscope {
namespace {

class CpuEngine final : public Engine {
 public:
  explicit CpuEngine(EngineSetup setup) : setup_(std::move(setup)) {}

  void upload(const Frame& frame) override { raw_ = frame.view(); }

  void render(const Surface& surface) override {
    const RemapPlan& plan = *setup_.plan;
    const CpuJob job{SampleReader(raw_), &plan, setup_.demosaic, surface};
    in_parallel(plan.grid.height, cv::getNumThreads(), [&](int row) {
      for (int column = 0; column < plan.grid.width; ++column) render_tile(job, column, row);
    });
  }

 private:
  EngineSetup setup_;
  RawView raw_;
};

}  // namespace

std::unique_ptr<Engine> make_cpu_engine(const EngineSetup& setup) {
  return std::make_unique<CpuEngine>(setup);
}

}  // namespace stereoscope
