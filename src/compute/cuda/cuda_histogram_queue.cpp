// Counts in device memory, and reads back through pinned memory with an event for each result, so
// no result waits for a later frame or for another stream.
#include <cstring>

#include "base/error.hpp"
#include "compute/cuda/copies.hpp"
#include "compute/cuda/cuda_backend.hpp"
#include "compute/cuda/device_frame.hpp"
#include "compute/cuda/histogram_kernel.hpp"
#include "compute/cuda/stream.hpp"

namespace stereoscope {
namespace {

constexpr std::size_t result_bytes = sizeof(Histogram::counts);

class CudaHistogramQueue final : public HistogramQueue {
 public:
  CudaHistogramQueue(cuda::Stream& stream, const std::optional<RawFormat>& uploaded)
      : stream_(stream.get()) {
    if (uploaded) frame_.emplace(*uploaded);
  }

  void submit(const RawView& frame) override {
    if (submitted_ - taken_ == capacity)
      throw Error("{} histograms are waiting. Take some first.", capacity);
    if (frame_) frame_->upload(frame, stream_);
    Slot& slot = slots_.at(submitted_ % capacity);
    slot.format = frame.format;
    cuda::fill(counts_.get(), 0, result_bytes, stream_, "clear a histogram");
    launch_histogram(frame_ ? frame_->view() : frame,
                     reinterpret_cast<ChannelCounts*>(counts_.get()), stream_);
    cuda::download(result(submitted_), counts_.get(), result_bytes, stream_,
                   "download a histogram");
    cuda::record(slot.done, stream_);
    ++submitted_;
  }

  std::optional<Histogram> poll() override {
    if (taken_ == submitted_ || !cuda::has_happened(slots_.at(taken_ % capacity).done))
      return std::nullopt;
    return wait();
  }

  Histogram wait() override {
    const Slot& slot = slots_.at(taken_ % capacity);
    cuda::check(cuda::driver().cuEventSynchronize(slot.done.get()), "count a histogram");
    Histogram histogram{slot.format};
    std::memcpy(histogram.counts.data(), result(taken_++), result_bytes);
    return histogram;
  }

 private:
  struct Slot {
    cuda::Event done = cuda::make_event();
    RawFormat format;
  };

  [[nodiscard]] std::uint8_t* result(std::size_t number) const {
    return results_.get() + number % capacity * result_bytes;
  }

  CUstream stream_;
  std::optional<cuda::DeviceFrame> frame_;
  cuda::DeviceMemory counts_ = cuda::allocate_device(result_bytes);
  cuda::PinnedMemory results_ = cuda::allocate_pinned(capacity * result_bytes);
  std::array<Slot, capacity> slots_;
  std::size_t submitted_ = 0;
  std::size_t taken_ = 0;
};

}  // namespace

std::unique_ptr<HistogramQueue> make_cuda_histogram_queue(
    WorkQueue& queue, const std::optional<RawFormat>& uploaded) {
  return std::make_unique<CudaHistogramQueue>(dynamic_cast<cuda::Stream&>(queue), uploaded);
}

}  // namespace stereoscope
