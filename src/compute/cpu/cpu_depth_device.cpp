#include <cstring>
#include <opencv2/core/utility.hpp>

#include "compute/depth/matcher.hpp"
#include "compute/depth_device.hpp"
#include "compute/maths/reprojection.hpp"
#include "image/frame_pool.hpp"
#include "os/parallel.hpp"

namespace stereoscope {
namespace {

class CpuDepthDevice final : public DepthDevice {
 public:
  WorkQueue& queue() override { return queue_; }
  [[nodiscard]] bool uses_host_memory() const override { return true; }

  Memory allocate(std::size_t bytes) override {
    const std::shared_ptr<FrameMemory> memory = make_heap_memory(bytes);
    return {memory, memory->data()};
  }
  Memory allocate_on_host(std::size_t bytes) override { return allocate(bytes); }

  std::unique_ptr<Matcher> make_matcher(const MatchSetup& setup) override {
    return make_cpu_matcher(setup);
  }

  void wait_for_eyes() override {}

  void reproject(const ReprojectionJob& job) override {
    in_parallel(job.size.height, cv::getNumThreads(), [&](int y) {
      for (int x = 0; x < job.size.width; ++x) job.do_pixel(x, y);
    });
  }

  void upload(void* to, const void* host, std::size_t bytes) override {
    std::memcpy(to, host, bytes);
  }

  void download(void* host, const void* from, std::size_t bytes) override {
    std::memcpy(host, from, bytes);
  }

 private:
  HostQueue queue_;
};

}  // namespace

std::unique_ptr<DepthDevice> make_cpu_depth_device() { return std::make_unique<CpuDepthDevice>(); }

}  // namespace stereoscope
