#include "compute/cuda/copies.hpp"
#include "compute/cuda/cuda_backend.hpp"
#include "compute/cuda/cuda_kernels.hpp"
#include "compute/cuda/device_frame.hpp"
#include "compute/cuda/stream.hpp"
#include "compute/maths/remap_plan.hpp"

namespace stereoscope {
namespace {

class CudaEngine final : public Engine {
 public:
  CudaEngine(EngineSetup setup, cuda::Stream& stream)
      : setup_(std::move(setup)),
        stream_(stream.get()),
        frame_(setup_.format),
        tiles_(to_device(setup_.plan->tiles)),
        curves_(to_device(setup_.plan->curves)) {
    if (setup_.needs_differences()) {
      differences_ = cuda::allocate_device(difference_floats(setup_.format.size, setup_.demosaic) *
                                           sizeof(float));
    }
    if (setup_.plan->all_smooth) return;
    table_x_ = to_device(setup_.plan->table.x);
    table_y_ = to_device(setup_.plan->table.y);
  }

  void set_grade(const Grade& grade) override { grade_ = grade; }

  void upload(const Frame& frame) override { frame_.upload(frame.view(), stream_); }

  void render(const Surface& surface) override {
    const RemapPlan& plan = *setup_.plan;
    KernelJob job{SampleReader(frame_.view(), grade_),
                  Tone(grade_),
                  reinterpret_cast<const Tile*>(tiles_.get()),
                  reinterpret_cast<const ColumnCurve*>(curves_.get()),
                  reinterpret_cast<const float*>(table_x_.get()),
                  reinterpret_cast<const float*>(table_y_.get()),
                  surface,
                  setup_.demosaic,
                  frame_.aligned()};
    if (auto* differences = reinterpret_cast<float*>(differences_.get())) {
      launch_differences(job.source, job.demosaic, differences, stream_);
      job.source.differences = differences;
    }
    // Half-precision tiles serve 8-bit output; anything deeper is computed in full, uncached.
    const bool cache = is_mosaic(setup_.format.pattern) && setup_.depth == 8;
    if (cache) launch_cached_tiles(job, plan.most_cached_pixels, plan.most_cached_samples, stream_);
    if (!cache || !plan.all_cached) launch_direct_tiles(job, cache, stream_);
  }

  [[nodiscard]] std::optional<RawView> device_frame() const override { return frame_.view(); }

 private:
  template <typename Element>
  [[nodiscard]] cuda::DeviceMemory to_device(const std::vector<Element>& elements) const {
    return cuda::copy_to_device(std::as_bytes(std::span(elements)), stream_);
  }

  EngineSetup setup_;
  CUstream stream_;
  cuda::DeviceFrame frame_;
  cuda::DeviceMemory tiles_;
  cuda::DeviceMemory curves_;
  cuda::DeviceMemory table_x_;
  cuda::DeviceMemory table_y_;
  cuda::DeviceMemory differences_;
  Grade grade_;
};

}  // namespace

std::unique_ptr<Engine> make_cuda_engine(const EngineSetup& setup, WorkQueue& queue) {
  return std::make_unique<CudaEngine>(setup, dynamic_cast<cuda::Stream&>(queue));
}

}  // namespace stereoscope
