#pragma once

#include "compute/cuda/handles.hpp"
#include "image/raw_format.hpp"

namespace stereoscope::cuda {

/// Queues a copy of a frame's rows from host memory. It blocks unless that memory is pinned.
void upload_rows(const RawView& host, std::uint8_t* device, std::size_t device_stride,
                 cudaStream_t stream);

/// A raw frame in device memory, still packed, with every row aligned for wide loads.
class DeviceFrame {
 public:
  static constexpr std::size_t row_alignment = 8;

  explicit DeviceFrame(const RawFormat& format);

  void upload(const RawView& host, cudaStream_t stream) const {
    upload_rows(host, memory_.get(), format_.stride(), stream);
  }
  [[nodiscard]] RawView view() const { return {memory_.get(), format_}; }

 private:
  RawFormat format_;
  DeviceMemory memory_;
};

}  // namespace stereoscope::cuda
