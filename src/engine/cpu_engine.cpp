#include <opencv2/core/utility.hpp>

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
    cv::parallel_for_(cv::Range(0, plan.grid.height), [&](const cv::Range& rows) {
      for (int row = rows.start; row < rows.end; ++row) {
        for (int column = 0; column < plan.grid.width; ++column) render_tile(job, column, row);
      }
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
