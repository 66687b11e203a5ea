#include "compute/cuda/device_frame.hpp"

namespace stereoscope::cuda {

void upload_rows(const RawView& host, std::uint8_t* device, std::size_t device_stride,
                 cudaStream_t stream) {
  const RawFormat& format = host.format;
  const bool contiguous = format.stride() == format.row_bytes() && format.stride() == device_stride;
  check(
      contiguous
          ? cudaMemcpyAsync(device, host.data, format.used_bytes(), cudaMemcpyHostToDevice, stream)
          : cudaMemcpy2DAsync(device, device_stride, host.data, format.stride(), format.row_bytes(),
                              static_cast<std::size_t>(format.size.height), cudaMemcpyHostToDevice,
                              stream),
      "upload a frame");
}

DeviceFrame::DeviceFrame(const RawFormat& format) : format_(format) {
  format_.padded_stride = round_up(format.row_bytes(), row_alignment);
  memory_ = allocate_device(format_.frame_bytes());
}

}  // namespace stereoscope::cuda
