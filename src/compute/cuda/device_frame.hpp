#pragma once

#include "compute/cuda/handles.hpp"
#include "image/raw_format.hpp"

namespace stereoscope::cuda {

/// Queues a copy of a frame's rows from host memory. It blocks unless that memory is pinned.
void upload_rows(const RawView& host, std::uint8_t* device, std::size_t device_stride,
                 CUstream stream);

/// A raw frame where kernels can read it, still packed. That is a copy in device memory, except on
/// an integrated GPU, where a pinned frame is read in place.
class DeviceFrame {
 public:
  explicit DeviceFrame(const RawFormat& format);

  /// The caller keeps the host's frame until the stream has finished with `view`.
  void upload(const RawView& host, CUstream stream);
  /// Of the last upload.
  [[nodiscard]] RawView view() const { return view_; }
  /// Whether every row of `view` starts where a wide load may. A copy's rows always do.
  [[nodiscard]] bool aligned() const;

 private:
  bool in_place_;
  RawFormat copy_format_;
  DeviceMemory copy_;
  RawView view_;
};

}  // namespace stereoscope::cuda
