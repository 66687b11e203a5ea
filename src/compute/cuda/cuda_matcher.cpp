#include <algorithm>
#include <vector>

#include "compute/cuda/copies.hpp"
#include "compute/cuda/cuda_backend.hpp"
#include "compute/cuda/match_kernels.hpp"
#include "compute/cuda/stream.hpp"

namespace stereoscope {
namespace {

class CudaMatcher final : public Matcher {
 public:
  CudaMatcher(const MatchSetup& setup, cuda::Stream& stream)
      : stream_(stream), planes_(setup, nullptr) {
    planes_ = {setup, allocate<std::uint8_t>(planes_.bytes)};
    cuda::fill(memory_.back().get(), 0, planes_.bytes, stream.get(), "clear the matcher's memory");

    paths_.words = divide_up(setup.range.count, 4 * matching::DevicePaths::lanes);
    paths_.right_run = divide_up(planes_.width, 4 * paths_.words) + matching::DevicePaths::lanes;
    paths_.left = allocate<std::uint32_t>(setup.format.size.area());
    paths_.right = allocate<std::uint32_t>(std::size_t{1} * paths_.right_pitch() * planes_.height);

    const std::size_t row_words = std::size_t{1} * planes_.width * paths_.pixel_words();
    paths_.band_rows = band_rows(row_words * sizeof(std::uint32_t));
    paths_.columns = allocate<std::uint32_t>(row_words * paths_.band_rows);
    paths_.rightward = allocate<std::uint32_t>(row_words * paths_.band_rows);
    paths_.saved = allocate<std::uint32_t>(row_words * divide_up(planes_.height, paths_.band_rows));
  }

  void match(const MatchImages& images) override {
    matching::launch_matcher({planes_, paths_, images}, stream_.get());
  }

  [[nodiscard]] std::size_t memory_bytes() const override { return bytes_; }

 private:
  template <typename Value>
  Value* allocate(std::size_t count) {
    memory_.push_back(cuda::allocate_device(count * sizeof(Value)));
    bytes_ += count * sizeof(Value);
    return reinterpret_cast<Value*>(memory_.back().get());
  }

  /// The fewest equal bands whose costs fit the limit, and half of the free memory. Past a point,
  /// the bands' saved rows take more than lower bands would spare.
  [[nodiscard]] int band_rows(std::size_t row_bytes) const {
    std::size_t free = 0;
    std::size_t total = 0;
    cuda::check(cuda::driver().cuMemGetInfo(&free, &total), "ask for the free memory");
    const std::size_t limit = std::min(planes_.setup.most_cost_bytes, free / 2);
    int bands = 1;
    const auto rows = [&] { return divide_up(planes_.height, bands); };
    while ((2 * rows() + bands) * row_bytes > limit && bands < 2 * rows()) ++bands;
    return rows();
  }

  cuda::Stream& stream_;
  std::vector<cuda::DeviceMemory> memory_;
  std::size_t bytes_ = 0;
  matching::Planes planes_;
  matching::DevicePaths paths_;
};

}  // namespace

std::unique_ptr<Matcher> make_cuda_matcher(const MatchSetup& setup, WorkQueue& queue) {
  return std::make_unique<CudaMatcher>(setup, dynamic_cast<cuda::Stream&>(queue));
}

}  // namespace stereoscope
